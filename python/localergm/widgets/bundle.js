// Generated from widget/src by `npm run build`.
function A(n,t){for(let[e,r]of Object.entries(t))r!==void 0&&n.setAttribute(e,String(r));return n}function g(n,t={},...e){let r=A(document.createElement(n),t);return r.append(...e),r}function m(n,t={},...e){let r=A(document.createElementNS("http://www.w3.org/2000/svg",n),t);return r.append(...e),r}function O(n,t){n.addEventListener("keydown",e=>{let r=e,o=t[r.key];!o||r.ctrlKey||r.metaKey||r.altKey||(r.preventDefault(),r.stopPropagation(),o(r))})}function q(n,t){let e=n.getBoundingClientRect();return[t.clientX-e.left,t.clientY-e.top]}function k(n,t,e){return Math.max(t,Math.min(e,n))}var yt=class{root=g("div",{class:"tooltip",role:"status"});show({heading:t,rows:e},r,o,i){let{root:s}=this;s.replaceChildren(g("strong",{},t),...e.map(([p,d,b])=>g("div",{},b?g("i",{class:b}):"",g("span",{},p),g("b",{},d))));let l=s.parentElement.getBoundingClientRect(),a=r.getBoundingClientRect(),c=a.left-l.left+o,h=a.top-l.top+i-s.offsetHeight/2,f=c+20+s.offsetWidth<l.width,u=Math.max(0,f?c+16:c-16-s.offsetWidth);s.style.translate=`${u}px ${k(h,0,l.height-s.offsetHeight-4)}px`}hide(){this.root.replaceChildren()}};function ht(n){A(n,{tabindex:0,role:"application"})}var z=class{constructor(t,e,r,o){this.frame=t;this.tooltip=e;this.columns=r;this.read=o;let{root:i}=t;ht(i),t.marks.before(this.band),i.addEventListener("pointermove",s=>this.show(this.under(s))),i.addEventListener("pointerleave",()=>this.hide()),i.addEventListener("blur",()=>this.hide()),O(i,{ArrowLeft:s=>this.step(this.index-1,s),ArrowRight:s=>this.step(this.index+1,s),Home:s=>this.step(0,s),End:s=>this.step(r-1,s)})}frame;tooltip;columns;read;index=-1;onExtend=(t,e)=>{};anchor=-1;band=m("rect",{class:"cursor"});under(t){let[e]=q(this.frame.root,t);return k(Math.floor(this.frame.x([0,this.columns]).invert(e)),0,this.columns-1)}step(t,e){let r=k(t,0,this.columns-1);e.shiftKey?(this.anchor<0&&(this.anchor=Math.max(0,this.index)),this.onExtend(this.anchor,r)):this.anchor=-1,this.show(r)}show(t){let{top:e,bottom:r,root:o}=this.frame,i=this.frame.x([0,this.columns]);this.index=t,A(this.band,{x:i(t),y:e,width:i(1)-i(0),height:r-e}),this.tooltip.show(this.read(t),o,i(t+.5),e+24)}hide(){A(this.band,{width:0}),this.tooltip.hide()}};function F(n,t,e){let r=g("button",{type:"button","aria-label":e,title:e},n);return r.onclick=t,r}function Y(n,t){return t.setAttribute("aria-label",n),g("label",{},g("span",{},n),t)}function Nt(n,t){let e=g("select",{},...n.map(([,r])=>g("option",{},r)));return e.onchange=()=>t(n[e.selectedIndex][0]),e}function nt(n,t,e,r){let o=Nt(r,i=>n.set(t,i));return n.watch([t],()=>{o.selectedIndex=r.findIndex(([i])=>i===n.get(t))}),Y(e,o)}function xt(n,t,e,r,o){let i=r.map(()=>g("input",{type:"checkbox"})),s=g("summary"),l=g("div",{},...i.map((h,f)=>g("label",{},h,r[f]))),a=g("details",{},s,l);l.onchange=()=>{let h=r.filter((f,u)=>i[u].checked);n.set(t,h)},n.watch([t],()=>{let h=new Set(n.get(t)??o);for(let[f,u]of i.entries())u.checked=h.has(r[f]);s.textContent=`${e}: ${i.filter(f=>f.checked).length} of ${i.length}`}),O(a,{Escape(){a.open=!1,s.focus()}});let c=h=>{h.composedPath().includes(a)||(a.open=!1)};return document.addEventListener("pointerdown",c,{signal:n.signal}),a}var Xt=`/* Series colours are Okabe and Ito's, then three of Paul Tol's. */
.c0 {
  color: #0072b2;
}
.c1 {
  color: #e69f00;
}
.c2 {
  color: #009e73;
}
.c3 {
  color: #cc79a7;
}
.c4 {
  color: #56b4e9;
}
.c5 {
  color: #d55e00;
}
.c6 {
  color: #ddcc3a;
}
.c7 {
  color: #332288;
}
.c8 {
  color: #882255;
}
.c9 {
  color: #999933;
}
.dark .c0 {
  color: #3d9be0;
}
.dark .c4 {
  color: #a5dcf7;
}
.dark .c7 {
  color: #8677dd;
}
.dark .c8 {
  color: #b8477f;
}
.ink {
  color: var(--ink);
}
.heat {
  color: var(--heat);
}
.ghost,
.rest {
  color: var(--soft);
}
.within {
  color: var(--muted);
}
.between {
  color: var(--soft);
}

svg {
  display: block;
  flex: none;
  user-select: none;
}
.brushable {
  cursor: crosshair;
  touch-action: pan-y;
}
.network {
  cursor: grab;
  touch-action: pan-y;
}
text {
  fill: var(--muted);
  font-size: 11px;
}
.title {
  fill: var(--ink);
  font-size: 13px;
  font-weight: 600;
}
.key,
.name {
  fill: var(--ink);
  font-size: 12px;
}
.name {
  stroke: var(--paper);
  stroke-width: 3px;
  stroke-linejoin: round;
  paint-order: stroke;
}
.small {
  font-size: 10px;
}
.middle {
  text-anchor: middle;
}
.end {
  text-anchor: end;
}
.warn {
  fill: var(--warn);
  font-weight: 600;
}
.axis {
  stroke: var(--soft);
}
.grid {
  stroke: var(--grid);
}
.solid,
.bar,
.dot,
.faint,
.outer,
.inner {
  fill: currentColor;
}
.bar,
.crisp {
  shape-rendering: crispEdges;
}
.bar {
  fill-opacity: 0.88;
}
.wash {
  fill-opacity: 0.42;
}
.faint {
  fill-opacity: 0.09;
}
.outer {
  fill-opacity: 0.24;
}
.inner {
  fill-opacity: 0.55;
}
.ghost .bar {
  fill-opacity: 0.3;
}
.ghost .line {
  stroke: none;
}
.line {
  fill: none;
  stroke: currentColor;
  stroke-width: 1.4px;
  stroke-linejoin: round;
}
.hair {
  stroke-width: 1px;
}
.thin {
  stroke-width: 1.1px;
}
.thick {
  stroke-width: 2px;
}
.trace {
  stroke-width: 0.8px;
  stroke-opacity: 0.7;
}
.dot {
  stroke: var(--paper);
}
.ground {
  fill: var(--raised);
}
.cursor {
  fill: var(--ink);
  fill-opacity: 0.08;
}
.marker {
  fill: none;
  stroke: var(--warn);
  stroke-width: 2px;
}
.brush {
  fill: var(--accent);
  fill-opacity: 0.08;
  stroke: var(--accent);
  stroke-opacity: 0.5;
}
.movable {
  will-change: transform;
}
`;var Ke={uint8:Uint8Array,uint32:Uint32Array,float32:Float32Array,float64:Float64Array};function Yt(n){let t=new Uint8Array(n.buffer,n.byteOffset,n.byteLength),e=4+n.getUint32(0,!0);return JSON.parse(new TextDecoder().decode(t.subarray(4,e)),(r,o)=>{if(!o?.dtype)return o;let{buffer:i}=t.slice(e+o.start,e+o.stop);return new Ke[o.dtype](i)})}function wt(n,t){return n==null||t==null?NaN:n<t?-1:n>t?1:n>=t?0:NaN}function Be(n,t){return n==null||t==null?NaN:t<n?-1:t>n?1:t>=n?0:NaN}function Jt(n){let t,e,r;n.length!==2?(t=wt,e=(l,a)=>wt(n(l),a),r=(l,a)=>n(l)-a):(t=n===wt||n===Be?n:qe,e=n,r=n);function o(l,a,c=0,h=l.length){if(c<h){if(t(a,a)!==0)return h;do{let f=c+h>>>1;e(l[f],a)<0?c=f+1:h=f}while(c<h)}return c}function i(l,a,c=0,h=l.length){if(c<h){if(t(a,a)!==0)return h;do{let f=c+h>>>1;e(l[f],a)<=0?c=f+1:h=f}while(c<h)}return c}function s(l,a,c=0,h=l.length){let f=o(l,a,c,h-1);return f>c&&r(l[f-1],a)>-r(l[f],a)?f-1:f}return{left:o,center:s,right:i}}function qe(){return 0}function De(n){return n===null?NaN:+n}var Qt=Jt(wt),Yn=Qt.right,Zn=Qt.left,Jn=Jt(De).center;var Qn=te(ee),tr=te(We);function te(n){return function(t,e,r=e){if(!((e=+e)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid ry");let{data:o,width:i,height:s}=t;if(!((i=Math.floor(i))>=0))throw new RangeError("invalid width");if(!((s=Math.floor(s!==void 0?s:o.length/i))>=0))throw new RangeError("invalid height");if(!i||!s||!e&&!r)return t;let l=e&&n(e),a=r&&n(r),c=o.slice();return l&&a?(at(l,c,o,i,s),at(l,o,c,i,s),at(l,c,o,i,s),lt(a,o,c,i,s),lt(a,c,o,i,s),lt(a,o,c,i,s)):l?(at(l,o,c,i,s),at(l,c,o,i,s),at(l,o,c,i,s)):a&&(lt(a,o,c,i,s),lt(a,c,o,i,s),lt(a,o,c,i,s)),t}}function at(n,t,e,r,o){for(let i=0,s=r*o;i<s;)n(t,e,i,i+=r,1)}function lt(n,t,e,r,o){for(let i=0,s=r*o;i<r;++i)n(t,e,i,i+s,r)}function We(n){let t=ee(n);return(e,r,o,i,s)=>{o<<=2,i<<=2,s<<=2,t(e,r,o+0,i+0,s),t(e,r,o+1,i+1,s),t(e,r,o+2,i+2,s),t(e,r,o+3,i+3,s)}}function ee(n){let t=Math.floor(n);if(t===n)return Xe(n);let e=n-t,r=2*n+1;return(o,i,s,l,a)=>{if(!((l-=a)>=s))return;let c=t*i[s],h=a*t,f=h+a;for(let u=s,p=s+h;u<p;u+=a)c+=i[Math.min(l,u)];for(let u=s,p=l;u<=p;u+=a)c+=i[Math.min(l,u+h)],o[u]=(c+e*(i[Math.max(s,u-f)]+i[Math.min(l,u+f)]))/r,c-=i[Math.max(s,u-h)]}}function Xe(n){let t=2*n+1;return(e,r,o,i,s)=>{if(!((i-=s)>=o))return;let l=n*r[o],a=s*n;for(let c=o,h=o+a;c<h;c+=s)l+=r[Math.min(i,c)];for(let c=o,h=i;c<=h;c+=s)l+=r[Math.min(i,c+a)],e[c]=l/t,l-=r[Math.max(o,c-a)]}}function rt(n,t){let e,r;if(t===void 0)for(let o of n)o!=null&&(e===void 0?o>=o&&(e=r=o):(e>o&&(e=o),r<o&&(r=o)));else{let o=-1;for(let i of n)(i=t(i,++o,n))!=null&&(e===void 0?i>=i&&(e=r=i):(e>i&&(e=i),r<i&&(r=i)))}return[e,r]}var Ye=Array.prototype,er=Ye.slice;var Ze=Math.sqrt(50),Je=Math.sqrt(10),Qe=Math.sqrt(2);function vt(n,t,e){let r=(t-n)/Math.max(0,e),o=Math.floor(Math.log10(r)),i=r/Math.pow(10,o),s=i>=Ze?10:i>=Je?5:i>=Qe?2:1,l,a,c;return o<0?(c=Math.pow(10,-o)/s,l=Math.round(n*c),a=Math.round(t*c),l/c<n&&++l,a/c>t&&--a,c=-c):(c=Math.pow(10,o)*s,l=Math.round(n/c),a=Math.round(t/c),l*c<n&&++l,a*c>t&&--a),a<l&&.5<=e&&e<2?vt(n,t,e*2):[l,a,c]}function ut(n,t,e){if(t=+t,n=+n,e=+e,!(e>0))return[];if(n===t)return[n];let r=t<n,[o,i,s]=r?vt(t,n,e):vt(n,t,e);if(!(i>=o))return[];let l=i-o+1,a=new Array(l);if(r)if(s<0)for(let c=0;c<l;++c)a[c]=(i-c)/-s;else for(let c=0;c<l;++c)a[c]=(i-c)*s;else if(s<0)for(let c=0;c<l;++c)a[c]=(o+c)/-s;else for(let c=0;c<l;++c)a[c]=(o+c)*s;return a}function Zt(n,t,e){return t=+t,n=+n,e=+e,vt(n,t,e)[2]}function ne(n,t,e){t=+t,n=+n,e=+e;let r=t<n,o=r?Zt(t,n,e):Zt(n,t,e);return(r?-1:1)*(o<0?1/-o:o)}function E(n,t){let e;if(t===void 0)for(let r of n)r!=null&&(e<r||e===void 0&&r>=r)&&(e=r);else{let r=-1;for(let o of n)(o=t(o,++r,n))!=null&&(e<o||e===void 0&&o>=o)&&(e=o)}return e}function Ot(n,t){let e;if(t===void 0)for(let r of n)r!=null&&(e>r||e===void 0&&r>=r)&&(e=r);else{let r=-1;for(let o of n)(o=t(o,++r,n))!=null&&(e>o||e===void 0&&o>=o)&&(e=o)}return e}function G(n,t,e){n=+n,t=+t,e=(o=arguments.length)<2?(t=n,n=0,1):o<3?1:+e;for(var r=-1,o=Math.max(0,Math.ceil((t-n)/e))|0,i=new Array(o);++r<o;)i[r]=n+r*e;return i}var nr=tn(Math.random);function tn(n){return function(e,r=0,o=e.length){let i=o-(r=+r);for(;i;){let s=n()*i--|0,l=e[i+r];e[i+r]=e[s+r],e[s+r]=l}return e}}function zt(n,t){let e=0;if(t===void 0)for(let r of n)(r=+r)&&(e+=r);else{let r=-1;for(let o of n)(o=+t(o,++r,n))&&(e+=o)}return e}var Mt=12,re=3,oe=["fill","fill-opacity","stroke","stroke-opacity","stroke-width"],en=[...oe,"stroke-linejoin","shape-rendering"],nn=[...oe,"font-family","font-size","font-weight","text-anchor","paint-order"];function rn(n){let t=n.cloneNode(!0),e=t.querySelectorAll("*");n.querySelectorAll("*").forEach((r,o)=>{let i=getComputedStyle(r);for(let s of r.tagName==="text"?nn:en)e[o].setAttribute(s,i.getPropertyValue(s))});for(let r of t.querySelectorAll(".cursor, .marker"))r.remove();return m("g",{},t)}function on(n){let t=[...n.querySelectorAll("svg")],e=t.map(l=>l.getBoundingClientRect()),r=(Ot(e,l=>l.left)??0)-Mt,o=(Ot(e,l=>l.top)??0)-Mt,i=Math.ceil((E(e,l=>l.right)??0)+Mt-r),s=Math.ceil((E(e,l=>l.bottom)??0)+Mt-o);return m("svg",{width:i,height:s,viewBox:`0 0 ${i} ${s}`},m("rect",{width:i,height:s,fill:getComputedStyle(n).getPropertyValue("--paper")}),...t.map((l,a)=>A(rn(l),{transform:`translate(${e[a].left-r} ${e[a].top-o})`})))}async function sn(n){let t=g("img",{src:URL.createObjectURL(n)});await t.decode(),URL.revokeObjectURL(t.src);let e=new OffscreenCanvas(t.width*re,t.height*re);return e.getContext("2d")?.drawImage(t,0,0,e.width,e.height),e.convertToBlob()}async function ie(n,t,e){let r=new XMLSerializer().serializeToString(on(n)),o=new Blob([r],{type:"image/svg+xml"}),i=URL.createObjectURL(e==="svg"?o:await sn(o));g("a",{href:i,download:`${t}.${e}`}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}function an(n){return Math.abs(n=Math.round(n))>=1e21?n.toLocaleString("en").replace(/,/g,""):n.toString(10)}function St(n,t){if(!isFinite(n)||n===0)return null;var e=(n=t?n.toExponential(t-1):n.toExponential()).indexOf("e"),r=n.slice(0,e);return[r.length>1?r[0]+r.slice(2):r,+n.slice(e+1)]}function he(n){return n=St(Math.abs(n)),n?n[1]:NaN}function ln(n,t){return function(e,r){for(var o=e.length,i=[],s=0,l=n[0],a=0;o>0&&l>0&&(a+l+1>r&&(l=Math.max(1,r-a)),i.push(e.substring(o-=l,o+l)),!((a+=l+1)>r));)l=n[s=(s+1)%n.length];return i.reverse().join(t)}}function cn(n){return function(t){return t.replace(/[0-9]/g,function(e){return n[+e]})}}var fn=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Ft(n){if(!(t=fn.exec(n)))throw new Error("invalid format: "+n);var t;return new _t({fill:t[1],align:t[2],sign:t[3],symbol:t[4],zero:t[5],width:t[6],comma:t[7],precision:t[8]&&t[8].slice(1),trim:t[9],type:t[10]})}Ft.prototype=_t.prototype;function _t(n){this.fill=n.fill===void 0?" ":n.fill+"",this.align=n.align===void 0?">":n.align+"",this.sign=n.sign===void 0?"-":n.sign+"",this.symbol=n.symbol===void 0?"":n.symbol+"",this.zero=!!n.zero,this.width=n.width===void 0?void 0:+n.width,this.comma=!!n.comma,this.precision=n.precision===void 0?void 0:+n.precision,this.trim=!!n.trim,this.type=n.type===void 0?"":n.type+""}_t.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};function hn(n){t:for(var t=n.length,e=1,r=-1,o;e<t;++e)switch(n[e]){case".":r=o=e;break;case"0":r===0&&(r=e),o=e;break;default:if(!+n[e])break t;r>0&&(r=0);break}return r>0?n.slice(0,r)+n.slice(o+1):n}var At;function un(n,t){var e=St(n,t);if(!e)return At=void 0,n.toPrecision(t);var r=e[0],o=e[1],i=o-(At=Math.max(-8,Math.min(8,Math.floor(o/3)))*3)+1,s=r.length;return i===s?r:i>s?r+new Array(i-s+1).join("0"):i>0?r.slice(0,i)+"."+r.slice(i):"0."+new Array(1-i).join("0")+St(n,Math.max(0,t+i-1))[0]}function se(n,t){var e=St(n,t);if(!e)return n+"";var r=e[0],o=e[1];return o<0?"0."+new Array(-o).join("0")+r:r.length>o+1?r.slice(0,o+1)+"."+r.slice(o+1):r+new Array(o-r.length+2).join("0")}var ae={"%":(n,t)=>(n*100).toFixed(t),b:n=>Math.round(n).toString(2),c:n=>n+"",d:an,e:(n,t)=>n.toExponential(t),f:(n,t)=>n.toFixed(t),g:(n,t)=>n.toPrecision(t),o:n=>Math.round(n).toString(8),p:(n,t)=>se(n*100,t),r:se,s:un,X:n=>Math.round(n).toString(16).toUpperCase(),x:n=>Math.round(n).toString(16)};function le(n){return n}var ce=Array.prototype.map,fe=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function dn(n){var t=n.grouping===void 0||n.thousands===void 0?le:ln(ce.call(n.grouping,Number),n.thousands+""),e=n.currency===void 0?"":n.currency[0]+"",r=n.currency===void 0?"":n.currency[1]+"",o=n.decimal===void 0?".":n.decimal+"",i=n.numerals===void 0?le:cn(ce.call(n.numerals,String)),s=n.percent===void 0?"%":n.percent+"",l=n.minus===void 0?"\u2212":n.minus+"",a=n.nan===void 0?"NaN":n.nan+"";function c(f,u){f=Ft(f);var p=f.fill,d=f.align,b=f.sign,x=f.symbol,y=f.zero,v=f.width,C=f.comma,S=f.precision,V=f.trim,T=f.type;T==="n"?(C=!0,T="g"):ae[T]||(S===void 0&&(S=12),V=!0,T="g"),(y||p==="0"&&d==="=")&&(y=!0,p="0",d="=");var it=(u&&u.prefix!==void 0?u.prefix:"")+(x==="$"?e:x==="#"&&/[boxX]/.test(T)?"0"+T.toLowerCase():""),Q=(x==="$"?r:/[%p]/.test(T)?s:"")+(u&&u.suffix!==void 0?u.suffix:""),tt=ae[T],et=/[defgprs%]/.test(T);S=S===void 0?6:/[gprs]/.test(T)?Math.max(1,Math.min(21,S)):Math.max(0,Math.min(20,S));function X(w){var K=it,N=Q,st,Wt,pt;if(T==="c")N=tt(w)+N,w="";else{w=+w;var gt=w<0||1/w<0;if(w=isNaN(w)?a:tt(Math.abs(w),S),V&&(w=hn(w)),gt&&+w==0&&b!=="+"&&(gt=!1),K=(gt?b==="("?b:l:b==="-"||b==="("?"":b)+K,N=(T==="s"&&!isNaN(w)&&At!==void 0?fe[8+At/3]:"")+N+(gt&&b==="("?")":""),et){for(st=-1,Wt=w.length;++st<Wt;)if(pt=w.charCodeAt(st),48>pt||pt>57){N=(pt===46?o+w.slice(st+1):w.slice(st))+N,w=w.slice(0,st);break}}}C&&!y&&(w=t(w,1/0));var bt=K.length+w.length+N.length,B=bt<v?new Array(v-bt+1).join(p):"";switch(C&&y&&(w=t(B+w,B.length?v-N.length:1/0),B=""),d){case"<":w=K+w+N+B;break;case"=":w=K+B+w+N;break;case"^":w=B.slice(0,bt=B.length>>1)+K+w+N+B.slice(bt);break;default:w=B+K+w+N;break}return i(w)}return X.toString=function(){return f+""},X}function h(f,u){var p=Math.max(-8,Math.min(8,Math.floor(he(u)/3)))*3,d=Math.pow(10,-p),b=c((f=Ft(f),f.type="f",f),{suffix:fe[8+p/3]});return function(x){return b(d*x)}}return{format:c,formatPrefix:h}}var kt,D,mn;pn({thousands:",",grouping:[3],currency:["$",""]});function pn(n){return kt=dn(n),D=kt.format,mn=kt.formatPrefix,kt}function ue(n){return Math.max(0,-he(Math.abs(n)))}var Ht='-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Helvetica, Arial, sans-serif',$=D(",d"),W=D(".1~%"),gn=D(",.4~r");function P(n){return Number.isInteger(n)||Math.abs(n)>=1e4?$(n):gn(n)}function H(n,t){return`${$(n)} ${t}${n===1?"":"s"}`}var de=document.createElement("canvas").getContext("2d");function R(n,t=11,e=400){return de.font=`${e} ${t}px ${Ht}`,de.measureText(n).width}function Z(n,t,e=11,r=400){if(R(n,e,r)<=t)return n;let o=[...n].slice(0,200);for(;o.length>1&&R(`${o.join("")}\u2026`,e,r)>t;)o.pop();return`${o.join("")}\u2026`}var J=10;function M(n){return`c${n%J}`}var bn={square:"M0 4h11v11h-11z",disc:"M0 9.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0",dot:"M2.5 9.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0",rule:"M4.5 2h2v15h-2z",line:"M0 8.5h11v2h-11z"};function j(n,t,e){let r=Z(n,420,12);return m("svg",{width:Math.ceil(R(r,12))+19,height:18,role:"img","aria-label":n},m("path",{class:`solid ${t}`,d:bn[e]}),m("text",{class:"key",x:17,y:14},r))}function me(n){return Array.from({length:n},(t,e)=>j(`Chain ${e}`,M(e),"line"))}var yn=400;function pe(n){let t=g("span"),e=g("span",{class:"meters"}),r=F("Stop",()=>{r.disabled=!0,n.host.send({action:"stop"})}),o=g("div",{class:"status"},e,t,r),i=0;return n.signal.addEventListener("abort",()=>clearTimeout(i)),n.watch(["status"],()=>{let s=n.get("status");clearTimeout(i),o.hidden=!s,s&&(t.textContent=s.text,r.hidden=!(s.running&&s.background),e.hidden=!s.running,e.replaceChildren(...s.chains.map((l,a)=>g("progress",{class:M(a),value:l,"aria-label":`Chain ${a}`}))),r.hidden||(i=setTimeout(()=>n.host.send({action:"poll"}),yn)))}),o}var ge=`:host {
  display: block;
  width: 100%;
  contain: inline-size;
  transition: color 1ms;
}
* {
  box-sizing: border-box;
}

.app {
  --paper: #ffffff;
  --raised: #f4f6f8;
  --rule: #dde2e7;
  --grid: #edf0f3;
  --soft: #aab3bd;
  --muted: #5b6672;
  --ink: #1b2229;
  --accent: #0072b2;
  --warn: #a84300;
  --heat: #1d4e79;
  position: relative;
  max-width: 1200px;
  padding: 14px 18px 12px;
  border: 1px solid var(--rule);
  border-radius: 8px;
  background: var(--paper);
  color: var(--ink);
  color-scheme: light;
  font-size: 13px;
  line-height: 1.4;
  text-align: left;
  white-space: normal;
}
.app.dark {
  --paper: #171b20;
  --raised: #232930;
  --rule: #363e47;
  --grid: #262c33;
  --soft: #5a6571;
  --muted: #a3aeba;
  --ink: #edf1f5;
  --accent: #56b4e9;
  --warn: #ffb066;
  --heat: #9fd0f5;
  color-scheme: dark;
}
h2,
h3 {
  margin: 0;
  font-size: 14px;
  font-weight: 600;
  overflow-wrap: anywhere;
}
h3 {
  margin-bottom: 4px;
  font-size: 13px;
}
.notice {
  margin: 8px 0 2px;
  padding: 6px 10px;
  border-left: 3px solid var(--warn);
  background: var(--raised);
}
nav,
.status,
.controls,
.legend,
.figures,
.actions,
label,
[role="tablist"] {
  display: flex;
  align-items: center;
}
nav {
  flex-wrap: wrap;
  justify-content: space-between;
  margin: 4px 0 10px;
  border-bottom: 1px solid var(--rule);
}
[role="tablist"] {
  flex-wrap: wrap;
  gap: 0 18px;
}
.actions {
  gap: 8px;
}
.controls {
  flex-wrap: wrap;
  gap: 8px 16px;
  margin-bottom: 12px;
}
.legend {
  flex-wrap: wrap;
  gap: 2px 16px;
  margin-bottom: 8px;
}
.figures {
  flex-wrap: wrap;
  align-items: flex-start;
  gap: 14px 26px;
}
.caption {
  margin-top: 8px;
  color: var(--muted);
  font-size: 12px;
  overflow-wrap: anywhere;
}
.status {
  gap: 14px;
  min-height: 38px;
  color: var(--muted);
  font-variant-numeric: tabular-nums;
}
.meters {
  display: grid;
  flex: none;
  gap: 2px;
  width: 160px;
}
.app [hidden],
.controls:empty,
.legend:empty,
.caption:empty,
.tooltip:empty {
  display: none;
}

progress {
  width: 100%;
  height: 4px;
  border: 0;
  appearance: none;
  background: var(--grid);
}
progress::-webkit-progress-bar {
  background: var(--grid);
}
progress::-webkit-progress-value {
  background: currentColor;
}
progress::-moz-progress-bar {
  background: currentColor;
}

button,
select,
summary,
[type="search"] {
  height: 26px;
  padding: 0 9px;
  border: 1px solid var(--rule);
  border-radius: 5px;
  background: var(--paper);
  color: var(--ink);
  font: inherit;
  font-size: 12px;
  line-height: 24px;
}
button,
select,
summary {
  cursor: pointer;
}
select {
  padding: 0 4px;
}
button:disabled {
  color: var(--soft);
  cursor: default;
}
button:hover:enabled,
summary:hover {
  background: var(--raised);
}
input {
  margin: 0;
  accent-color: var(--accent);
}
[type="range"] {
  width: 96px;
}
.long {
  width: 240px;
}
label {
  gap: 6px;
  font-size: 12px;
}
label > span {
  color: var(--muted);
}
:focus {
  outline: none;
}
:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 1px;
}
.joined {
  display: flex;
}
.joined > :not(:first-child) {
  margin-left: -1px;
  border-top-left-radius: 0;
  border-bottom-left-radius: 0;
}
.joined > :not(:last-child) {
  border-top-right-radius: 0;
  border-bottom-right-radius: 0;
}
.theme {
  display: grid;
  place-items: center;
  width: 28px;
  padding: 0;
}
.theme::before {
  content: "";
  width: 10px;
  height: 10px;
  border: 1px solid;
  border-radius: 50%;
  background: linear-gradient(90deg, currentColor 50%, transparent 50%);
}
[role="tab"] {
  height: 36px;
  margin-bottom: -1px;
  padding: 0;
  border-width: 0 0 2px;
  border-color: transparent;
  border-radius: 0;
  background: none;
  color: var(--muted);
  font-size: 13px;
}
[role="tab"]:hover:enabled {
  background: none;
  color: var(--ink);
}
[role="tab"][aria-selected="true"] {
  border-color: var(--accent);
  color: var(--ink);
}

details {
  position: relative;
}
details > div,
.tooltip {
  position: absolute;
  z-index: 2;
  border: 1px solid var(--rule);
  border-radius: 6px;
  background: var(--paper);
  box-shadow: 0 3px 12px #00000024;
}
details > div {
  top: 30px;
  width: max-content;
  max-width: 420px;
  max-height: 240px;
  padding: 6px;
  overflow: auto;
}
details label {
  padding: 3px 6px;
  cursor: pointer;
}
.tooltip {
  top: 0;
  left: 0;
  max-width: 360px;
  padding: 6px 10px;
  font-size: 12px;
  overflow-wrap: anywhere;
  pointer-events: none;
}
.tooltip strong {
  font-weight: 600;
}
.tooltip div {
  display: flex;
  align-items: center;
  gap: 6px;
}
.tooltip i {
  flex: none;
  width: 9px;
  height: 9px;
  border-radius: 2px;
  background: currentColor;
}
.tooltip span {
  overflow: hidden;
  color: var(--muted);
  text-overflow: ellipsis;
  white-space: nowrap;
}
.tooltip b {
  flex: none;
  margin-left: auto;
  padding-left: 10px;
  font-weight: 400;
  font-variant-numeric: tabular-nums;
}

section {
  width: 100%;
  margin: 4px 0 8px;
}
section > div {
  max-height: 380px;
  overflow: auto;
}
table {
  min-width: 40%;
  border-collapse: collapse;
  font-size: 12px;
  font-variant-numeric: tabular-nums;
}
th,
td {
  padding: 3px 12px;
  border-bottom: 1px solid var(--grid);
  text-align: left;
  white-space: nowrap;
}
th {
  position: sticky;
  top: 0;
  background: var(--raised);
  color: var(--muted);
  font-weight: 500;
}
.numeric {
  text-align: right;
}
`;function wn(n){let t=new OffscreenCanvas(1,1).getContext("2d");t.fillStyle=getComputedStyle(n).color,t.fillRect(0,0,1,1);let[e,r,o]=t.getImageData(0,0,1,1).data;return e+r+o>384}function be(n,t,e){let r=()=>{let i=n.get("theme");e.classList.toggle("dark",i==="auto"?wn(t):i==="dark")};t.addEventListener("transitionend",r);let o=new MutationObserver(r);return o.observe(document.body,{attributes:!0}),n.signal.addEventListener("abort",()=>o.disconnect()),n.watch(["theme"],r),r}function ye([n,t],[e,r]){let o=(r-e)/(t-n);return Object.assign(i=>e+(i-n)*o,{invert:i=>n+(i-e)/o})}var jt=D("~s");function ot(n,[t,e],r,o=!1){let i=ut(t,e,r).filter(a=>!o||Number.isInteger(a)),s=ne(t,e,r),l=s>=1e4?jt:D(`,.${o?0:ue(s)}f`);return i.map(a=>[n(a),a===0?"0":l(a)])}function Et(n,t){return ut(0,t,4).map(e=>[n(e),D(".2~%")(e)])}function U(n){return Array.from(n,([t,e],r)=>`${r?"L":"M"}${t.toFixed(1)} ${e.toFixed(1)}`).join("")}function dt(n,t,e){return m("svg",{class:"figure",width:t,height:e,role:"img","aria-label":n})}var _=class{constructor(t,e,r,{left:o=40,below:i=24,margin:s=0,note:l="",warn:a=!1}={}){this.width=e;this.height=r;this.start=o,this.right=e-8-s,this.bottom=r-i,this.root=dt(`${t} ${l}`.trim(),e,r);let c=e-R(l)-20;this.root.append(m("text",{class:"title",y:14},Z(t,c,13,600)),m("text",{class:a?"end warn":"end",x:e-8,y:14},l),this.grid,this.marks,this.axis)}width;height;root;marks=m("g");top=30;start;right;bottom;grid=m("g");axis=m("g");x(t){return ye(t,[this.start,this.right])}y(t){return ye(t,[this.bottom,this.top])}xAxis(t,e=""){let r=t.length>1?t[1][0]-t[0][0]:Number.POSITIVE_INFINITY,o=E(t,([,l])=>R(l))??0,i=Math.max(1,Math.ceil((o+6)/r)),s=this.bottom+.5;this.axis.replaceChildren(m("path",{class:"axis",d:`M${this.start} ${s}H${this.right}`}),m("text",{class:"middle",x:(this.start+this.right)/2,y:s+33},e));for(let[l,a]of t.filter((c,h)=>h%i===0)){let c=R(a)/2;this.axis.append(m("path",{class:"axis",d:`M${Math.floor(l)+.5} ${s}v4`}),m("text",{class:"middle",x:Math.min(l,this.width-c),y:s+16},a))}}yAxis(t){this.grid.replaceChildren(...t.flatMap(([e,r])=>[m("path",{class:"grid",d:`M${this.start} ${Math.floor(e)+.5}H${this.right}`}),m("text",{class:"end",x:this.start-6,y:e+4},r)]))}};function ct(n,t,e=250){let r=Math.max(1,Math.floor((n.width+26)/(e+26))),o=Math.ceil(t/Math.ceil(t/r));return Math.min(640,Math.floor((n.width-26*(o-1))/o))}var I=30,$t=8,Ut=40;function xe(n,t,e){let r=e.order.length,o=n.width>=720,i=Math.min(600,o?Math.round(n.width*.6):n.width),s=g("div"),l=o?Math.min(420,n.width-i-26):i;n.figures.append(s,Mn(n,e,l));let a=e.band,c=g("input",{type:"range",min:0,value:0,class:"long"}),h=()=>{c.max=String(r-a),c.disabled=a===r;let f=c.valueAsNumber;s.replaceChildren(new It(n,t,e,f,a,i).root);let u=a<r?` Nodes ${$(f+1)} to ${$(f+a)} of ${$(r)}.`:"";n.caption.textContent=`The probability that two nodes share a block, with nodes in order of their block.${u}`};if(c.oninput=h,r>Ut){let u=[e.band,100,Ut].filter((d,b)=>!b||d<e.band).map(d=>[d,H(d,"node")]),p=Nt(u,d=>{a=d,h()});n.controls.append(Y("Show",p),Y("Position",c))}h()}var It=class{constructor(t,e,r,o,i,s){this.stage=t;this.graph=e;this.data=r;this.first=o;this.size=i;let l=[...r.order.subarray(o,o+i)],a=i<=Ut?l.map(p=>Z(e.names[p],96)):[],c=$t+(a.length?(E(a,p=>R(p))??0)+6:0);this.left=Math.ceil(c),this.cell=Math.min(26,(s-this.left-2)/i);let{left:h,cell:f}=this,u=f*i;this.root=dt("Co-clustering",h+u+2,I+u+c+2),this.root.append(m("text",{class:"title",y:14},"Co-clustering"),vn(h+u),m("rect",{class:"ground",x:h,y:I,width:u,height:u}),this.cells()),l.forEach((p,d)=>{let[b,x]=[h+d*f,I+d*f],y=`M${h-$t} ${x}h5v${f}h-5zM${b} ${I+u+3}h${f}v5h${-f}z`;if(this.root.append(m("path",{class:`solid crisp ${M(e.block[p])}`,d:y})),!a.length)return;let v=`translate(${b+f/2+4} ${I+u+$t+5}) rotate(-90)`;this.root.append(m("text",{class:"end",x:h-$t-5,y:x+f/2+4},a[d]),m("text",{class:"end",transform:v},a[d]))}),this.root.append(this.marker),this.listen()}stage;graph;data;first;size;root;left;cell;marker=m("rect",{class:"marker"});at=[0,0];percent(t,e){let{band:r,percent:o}=this.data;return o[(this.first+Math.min(t,e))*r+Math.abs(t-e)]}cells(){let{size:t,cell:e}=this,r=e>=10?1/e:0,o=new Array(101).fill("");for(let l=0;l<t;l++)for(let a=0,c=1;a<t;a+=c){let h=this.percent(l,a);for(c=1;!r&&a+c<t&&this.percent(l,a+c)===h;)c++;h&&(o[h]+=`M${a} ${l}h${c-r}v${1-r}h${r-c}z`)}let i=o.flatMap((l,a)=>l?[m("path",{class:"solid crisp",d:l,"fill-opacity":a/100})]:[]),s=`translate(${this.left} ${I}) scale(${e})`;return m("g",{class:"heat",transform:s},...i)}listen(){let{root:t,cell:e,left:r}=this;ht(t);let o=()=>{A(this.marker,{width:0}),this.stage.tooltip.hide()};t.addEventListener("pointermove",s=>{let[l,a]=q(t,s);l<r||a<I||a>I+e*this.size?o():this.show(Math.floor((a-I)/e),Math.floor((l-r)/e))}),t.addEventListener("pointerleave",o),t.addEventListener("blur",o);let i=(s,l)=>()=>this.show(this.at[0]+s,this.at[1]+l);O(t,{ArrowUp:i(-1,0),ArrowDown:i(1,0),ArrowLeft:i(0,-1),ArrowRight:i(0,1)})}show(...t){this.at=t.map(a=>k(a,0,this.size-1));let[e,r]=this.at,[o,i]=[this.left+r*this.cell,I+e*this.cell],s=this.at.map(a=>this.graph.names[this.data.order[this.first+a]]),l=[["Share a block",`${this.percent(e,r)}%`]];A(this.marker,{x:o,y:i,width:this.cell,height:this.cell}),this.stage.tooltip.show({heading:s.join(" and "),rows:l},this.root,o+this.cell,i)}};function vn(n){let t=G(11).map(e=>{let r={x:n-124+e*8,y:5,width:8,height:10};return m("rect",{class:"solid crisp heat",...r,"fill-opacity":e/10})});return m("g",{},m("rect",{class:"ground",x:n-124,y:5,width:88,height:10}),...t,m("text",{class:"end",x:n-129,y:14},"0%"),m("text",{class:"end",x:n,y:14},"100%"))}function Mn(n,{n_blocks:t,share:e},r){let o=new _("Number of blocks",r,250,{note:"posterior probability"}),i=Math.min(1,(E(e)??1)*1.1),[s,l]=[o.x([-.5,e.length-.5]),o.y([0,i])];o.xAxis(Array.from(t,(c,h)=>[s(h),$(c)])),o.yAxis(Et(l,i));let a=Math.min(48,(s(1)-s(0))*.8);return e.forEach((c,h)=>{let f={x:s(h)-a/2,y:l(c),width:a,height:o.bottom-l(c)};if(o.marks.append(m("rect",{class:"bar heat",...f})),a>=28&&c>0){let u=c<.001?"<0.1%":W(c);o.marks.append(m("text",{class:"middle",x:s(h),y:l(c)-5},u))}}),new z(o,n.tooltip,e.length,c=>({heading:H(t[c],"block"),rows:[["Probability",W(e[c])]]})),o.root}var kn=4;function we(n,{models:t,panels:e}){n.controls.append(nt(n.store,"scale","Scale",[["sqrt","Square root"],["linear","Linear"]])),n.legend.append(...t.map((o,i)=>j(o,M(i),"square"))),e.some(({observed:o})=>o)&&n.legend.append(j("Observed","ink","dot")),n.caption.textContent="Predicted counts: the median, the middle 50% (dark) and the middle 95% (light) of the draws.";let r=ct(n,e.length,270);n.store.watch(["scale"],()=>n.figures.replaceChildren(...e.map(o=>Sn(n,o,t,r))))}function Sn(n,t,e,r){let{categories:o,observed:i,quantiles:s}=t,l=o.some(d=>/^\d{3}[A-Z]$/.test(d)),a=new _(t.title,r,k(r*.68,210,280),{note:t.counted,below:36}),c=[i,...s.map(d=>d?.[4])],h=An(a,E(c,d=>d&&E(d))||1,n.store.get("scale")),f=a.x([-.5,o.length-.5]),u=o.map((d,b)=>[f(b),d]);l?En(a,u):a.xAxis(u);let p=Math.min(16,(f(1)-f(0))*.8/e.length);if(s.forEach((d,b)=>{if(!d)return;let x=(b-(e.length-1)/2)*p,y=p>=kn||l?$n(d,v=>f(v)+x,h,p*.9):Tn(d,f,h);a.marks.append(m("g",{class:M(b)},...y))}),i){let d=Array.from(i,(x,y)=>[f(y),h(x)]),b=m("g",{class:"ink"});l||b.append(m("path",{class:"line thin",d:U(d)})),f(1)-f(0)>=6&&b.append(...d.map(([x,y])=>m("circle",{class:"dot",cx:x,cy:y,r:2.8}))),a.marks.append(b)}return new z(a,n.tooltip,o.length,d=>Cn(t,e,d)),a.root}function An(n,t,e){let r=e==="sqrt"?Math.sqrt:a=>a,o=n.y([0,r(t)*1.04]),i=a=>o(r(a)),s=e==="sqrt"?G(16).flatMap(a=>[1,2,5].map(c=>c*10**a)):ut(0,t,4).filter(Number.isInteger),l=[0];for(let a of s.filter(c=>c<=t))i(l[l.length-1])-i(a)>=20&&l.push(a);return n.yAxis(l.map(a=>[i(a),jt(a)])),i}function En(n,t){if(t[1][0]-t[0][0]>R("021D")+6){n.xAxis(t);return}n.xAxis([]);for(let[e,r]of t){let o=`translate(${e+4} ${n.bottom+7}) rotate(-65)`;n.marks.append(m("text",{class:"end small",transform:o},r))}}function $n(n,t,e,r){let o=(s,l)=>Array.from(n[s],(a,c)=>`M${t(c)-r/2} ${e(a)}h${r}V${e(n[l][c])}h${-r}z`).join(""),i=Array.from(n[2],(s,l)=>`M${t(l)-r/2} ${e(s)}h${r}`);return[m("path",{class:"outer",d:o(0,4)}),m("path",{class:"inner",d:o(1,3)}),m("path",{class:"line thick",d:i.join("")})]}function Tn(n,t,e){let r=i=>Array.from(n[i],(s,l)=>[t(l),e(s)]),o=(i,s)=>U([...r(i),...r(s).reverse()]);return[m("path",{class:"outer",d:o(0,4)}),m("path",{class:"outer",d:o(1,3)}),m("path",{class:"line",d:U(r(2))})]}function Cn(n,t,e){let r=[];return n.observed&&r.push(["Observed",P(n.observed[e]),"ink"]),n.quantiles.forEach((o,i)=>{if(!o)return;let[s,,l,,a]=o.map(c=>P(c[e]));r.push([t[i],`${l} (${s} to ${a})`,M(i)])}),{heading:`${n.title}: ${n.categories[e]}`,rows:r}}var ve=60,Me=15,Tt=class{constructor(t,e,r){this.graph=t;this.width=e;this.height=r;this.x=new Float32Array(t.x.length),this.y=new Float32Array(t.x.length),this.reset()}graph;width;height;x;y;zoom=1;widest=1;centre=[0,0];get radius(){return k(this.zoom,1.2,Me)}reset(){let[t,e]=rt(this.graph.x),[r,o]=rt(this.graph.y),i=[(this.width-80)/(e-t+2),(this.height-48)/(o-r+2)];this.zoom=this.widest=Math.min(...i,ve/2),this.centre=[(t+e)/2,(r+o)/2],this.project()}pan(t,e){this.centre=[this.centre[0]-t/this.zoom,this.centre[1]-e/this.zoom],this.project()}magnify(t,e=this.width/2,r=this.height/2){let o=this.zoom;this.zoom=k(o*t,this.widest/2,ve);let i=this.zoom/o-1;this.pan((this.width/2-e)*i,(this.height/2-r)*i)}reveal(t){this.sees(t,-12)&&this.zoom>=6||(this.zoom=Math.max(this.zoom,10),this.centre=[this.graph.x[t],this.graph.y[t]],this.project())}snapshot(){let{zoom:t,x:e,y:r}=this,[o,i]=[e[0],r[0]];return()=>{let s=this.zoom/t;return`translate(${e[0]-o*s}px, ${r[0]-i*s}px) scale(${s})`}}sees(t,e=Me){let[r,o]=[this.x[t],this.y[t]];return r>-e&&o>-e&&r<this.width+e&&o<this.height+e}nodeAt(t,e){let[r,o]=[-1,Math.max(this.radius+2,7)**2];for(let i=0;i<this.x.length;i++){let s=(this.x[i]-t)**2+(this.y[i]-e)**2;s<o&&([r,o]=[i,s])}return r}project(){for(let t=0;t<this.x.length;t++)this.x[t]=(this.graph.x[t]-this.centre[0])*this.zoom+this.width/2,this.y[t]=(this.graph.y[t]-this.centre[1])*this.zoom+this.height/2}};var Ln=200,ke=100,L=n=>Math.round(n*10)/10;function mt(n,t){let e=m("g",{class:n});for(let r=0;r<t.length;r+=ke)e.append(m("path",{d:t.slice(r,r+ke).join("")}));return e}function Ae(n,t,e){let[r,o]=[L(e),L(e)*2],i=`a${r} ${r} 0 1 0 `;return`M${L(n-e)} ${L(t)}${i}${o} 0${i}${-o} 0`}function Se(n,t,e,r,o){let i=l=>`${L(n+e*Math.sin(l*2*Math.PI))} ${L(t-e*Math.cos(l*2*Math.PI))}`,s=`A${L(e)} ${L(e)} 0 0 1 `;return`M${L(n)} ${L(t)}L${i(r)}${s}${i((r+o)/2)}${s}${i(o)}z`}function Bt(n,t,e){let{radius:r}=t,o=Array.from({length:J},()=>[]),i=[];for(let s of e){let[l,a]=[t.x[s],t.y[s]],[c,h]=[n.slice_start[s],n.slice_start[s+1]];if(r<3||n.slice_share[c]>.995){o[n.block[s]%J].push(Ae(l,a,r));continue}let f=0;for(let u=c;u<h;u++){let p=f+n.slice_share[u];o[n.slice_block[u]%J].push(Se(l,a,r,f,p)),f=p}f<.995&&i.push(Se(l,a,r,f,1))}return[mt("solid rest",i),...o.map((s,l)=>mt(`solid pie ${M(l)}`,s))]}function qt(n,t,e){let r=n.radius+k(n.radius/4,1,2.5);return mt(e,t.map(o=>Ae(n.x[o],n.y[o],r)))}function Ct(n,t,e,r){let{x:o,y:i,radius:s,width:l,height:a}=t,c=n.directed&&s>=6?k(s*.55,5,7):0,[h,f]=[[],[]];for(let d of e){let[b,x]=[n.tails[d],n.heads[d]],[y,v,C,S]=[o[b],i[b],o[x],i[x]];if(Math.max(y,C)<0||Math.min(y,C)>l||Math.max(v,S)<0||Math.min(v,S)>a||(h.push(`M${L(y)} ${L(v)}L${L(C)} ${L(S)}`),!c||!t.sees(x)))continue;let V=Math.hypot(C-y,S-v)||1,[T,it]=[(y-C)/V,(v-S)/V],Q=(X,w)=>`${L(C+T*X-it*w)} ${L(S+it*X+T*w)}`,[tt,et]=[s+1.5,s+1.5+c];f.push(`M${Q(tt,0)}L${Q(et,c*.4)}L${Q(et,-c*.4)}z`)}let u=k(12/Math.sqrt(h.length+1),.07,1),p=mt("line hair",h);return p.setAttribute("stroke-opacity",String(u)),m("g",{class:r},p,mt("solid",f))}function Ee(n,t,e,r){let o=m("g"),{x:i,y:s,radius:l}=t;if(e.length>Ln||l<5)return o;let a=e.map(h=>[i[h]-l,s[h]-l,i[h]+l,s[h]+l]),c=h=>h[0]>=0&&h[2]<=t.width&&a.every(f=>h[0]>=f[2]||h[2]<=f[0]||h[1]>=f[3]||h[3]<=f[1]);for(let h of e){let f=Z(n.names[h],130,12),u=R(f,12)/2+1,p=[[0,1],[0,-1],[1,0],[-1,0]].sort((d,b)=>(d[0]-b[0])*r[0][h]+(d[1]-b[1])*r[1][h]);for(let[d,b]of p){let[x,y]=[i[h]+d*(l+4+u),s[h]+b*(l+10)],v=[x-u,y-7,x+u,y+7];if(c(v)){a.push(v),o.append(m("text",{class:"middle name",x,y:y+4},f));break}}}return o}function $e({x:n,y:t,tails:e,heads:r}){return[n,t].map(o=>{let i=new Float32Array(o.length);return e.forEach((s,l)=>{let a=r[l],c=(o[a]-o[s])/Math.hypot(n[a]-n[s],t[a]-t[s]);i[s]+=c,i[a]-=c}),i})}var Rn=5e3,Gn=2e3,Pn=150,ft=1.6,Lt=class{constructor(t,e){this.stage=t;this.graph=e;let[r,o]=[e.x,e.y].map(l=>{let[a,c]=rt(l);return c-a+2}),i=Math.round(k(t.width*o/r,300,520));this.root=dt("Network",t.width,i),this.root.classList.add("network"),this.root.append(this.marks,this.highlight,this.lasso),this.camera=new Tt(e,t.width,i);let s=l=>e.block[e.tails[l]]===e.block[e.heads[l]];this.within=G(e.tails.length).filter(s),this.between=G(e.tails.length).filter(l=>!s(l)),this.directions=$e(e),ht(this.root),this.listenToPointer(),this.listenToKeys()}stage;graph;root;camera;marks=m("g",{class:"movable"});highlight=m("g");lasso=m("rect",{class:"brush"});within;between;directions;current=-1;drift=()=>"";timer=0;get ties(){let t=this.stage.store.get("ties");return t!=="auto"?t:this.graph.tails.length>Rn?"within":"all"}draw(){let{graph:t,camera:e}=this,r=G(t.x.length).filter(i=>e.sees(i)),o=this.stage.store.get("nodes").filter(i=>e.sees(i));this.marks.replaceChildren(Ct(t,e,this.ties==="all"?this.between:[],"between"),Ct(t,e,this.ties==="none"?[]:this.within,"within"),...Bt(t,e,r),qt(e,o,"line thick ink selected"),Ee(t,e,r,this.directions)),this.marks.style.transform="",this.drift=e.snapshot(),this.point(this.current)}move(t){t(this.camera);let e=this.graph.x.length+this.graph.tails.length>Gn;this.marks.style.transform=this.drift(),this.highlight.replaceChildren(),clearTimeout(this.timer),this.timer=setTimeout(()=>this.draw(),e?Pn:0)}visit(t){this.current=t,this.move(e=>e.reveal(t))}point(t){let{graph:e,camera:r}=this;if(this.current=t,t<0){this.highlight.replaceChildren(),this.stage.tooltip.hide();return}let{tails:o,heads:i}=e,s=G(o.length).filter(f=>o[f]===t||i[f]===t),l=new Set([t,...s.flatMap(f=>[o[f],i[f]])]);this.highlight.replaceChildren(Ct(e,r,s,"ink"),...Bt(e,r,[...l]),qt(r,[t],"line ink"));let a=s.filter(f=>o[f]===t).length,c=[];if(e.block_names.length)for(let f of G(e.slice_start[t],e.slice_start[t+1])){let u=e.slice_block[f];c.push([e.block_names[u],W(e.slice_share[f]),M(u)])}e.directed?c.push(["Ties out, in",`${$(a)}, ${$(s.length-a)}`]):c.push(["Ties",$(s.length)]);let h={heading:e.names[t],rows:c};this.stage.tooltip.show(h,this.root,r.x[t],r.y[t])}select(t,e){let{store:r}=this.stage,o=new Set(e?r.get("nodes"):[]);if(!(e&&t.length===1&&o.delete(t[0])))for(let l of t)o.add(l);let s=[...o].sort((l,a)=>l-a);r.set("nodes",s)}selectBlock(t){let{block:e}=this.graph,r=G(e.length).filter(o=>e[o]===e[t]);this.select(r,!1)}listenToPointer(){let{root:t,camera:e}=this,r;t.addEventListener("pointerdown",i=>{if(i.button!==0)return;t.setPointerCapture(i.pointerId);let s=q(t,i);r={start:s,last:s,moved:!1,lasso:i.shiftKey}}),t.addEventListener("pointermove",i=>{let[s,l]=q(t,i);if(!r){e.nodeAt(s,l)!==this.current&&this.point(e.nodeAt(s,l));return}let{start:a,last:c}=r;if(r.moved||=Math.hypot(s-a[0],l-a[1])>3,!!r.moved)if(r.last=[s,l],this.point(-1),r.lasso){let[h,f]=[Math.abs(s-a[0]),Math.abs(l-a[1])];A(this.lasso,{x:Math.min(s,a[0]),y:Math.min(l,a[1]),width:h,height:f})}else this.move(()=>e.pan(s-c[0],l-c[1]))}),t.addEventListener("lostpointercapture",()=>{if(!r)return;let{start:i,last:s,moved:l,lasso:a}=r;if(r=void 0,A(this.lasso,{width:0}),l){if(a){let c=(u,p)=>(u-i[p])*(u-s[p])<=0,f=G(e.x.length).filter(u=>c(e.x[u],0)&&c(e.y[u],1));this.select(f,!0)}}else{let c=e.nodeAt(...i);this.select(c<0?[]:[c],a)}}),t.addEventListener("dblclick",i=>{let s=q(t,i);e.nodeAt(...s)>=0?this.selectBlock(e.nodeAt(...s)):this.move(()=>e.magnify(ft**2,...s))});let o=i=>{if(!i.ctrlKey&&!i.metaKey)return;i.preventDefault();let s=2**k(-i.deltaY/60,-.5,.5);this.move(()=>e.magnify(s,...q(t,i)))};t.addEventListener("wheel",o,{passive:!1}),t.addEventListener("pointerleave",()=>this.point(-1)),t.addEventListener("blur",()=>this.point(-1))}listenToKeys(){let{block:t}=this.graph,e=G(t.length).sort((o,i)=>t[o]-t[i]),r=(o,i)=>s=>{if(s.shiftKey)return this.move(a=>a.pan(-60*o,-60*i));let l=e.indexOf(this.current)+o+i;this.visit(e[k(l,0,e.length-1)])};O(this.root,{ArrowLeft:r(-1,0),ArrowRight:r(1,0),ArrowUp:r(0,-1),ArrowDown:r(0,1),Enter:()=>this.current>=0&&this.select([this.current],!0),b:()=>this.current>=0&&this.selectBlock(this.current),Escape:()=>this.select([],!1),"+":()=>this.move(o=>o.magnify(ft)),"-":()=>this.move(o=>o.magnify(1/ft)),0:()=>this.move(o=>o.reset())})}};function Te(n,t){let{store:e}=n,r=new Lt(n,t),o=t.block_names;n.figures.append(r.root),n.controls.append(Vn(n,t,r),nt(e,"ties","Ties",[["auto","Automatic"],["all","All"],["within","Within blocks"],["none","None"]]),g("span",{class:"joined"},F("\u2212",()=>r.move(i=>i.magnify(1/ft)),"Zoom out"),F("+",()=>r.move(i=>i.magnify(ft)),"Zoom in"),F("Fit",()=>r.move(i=>i.reset())))),o.length<=J&&n.legend.append(...o.map((i,s)=>j(i,M(s),"disc"))),e.watch(["nodes","ties"],()=>{r.draw();let i=e.get("nodes").length;n.caption.textContent=[`${H(t.names.length,"node")}, ${H(t.tails.length,"tie")}.`,o.length?"Pies show membership probabilities.":"",o.length>J?`Colours repeat among ${H(o.length,"block")}.`:"",o.length&&r.ties==="within"?"Point at a node for its ties to other blocks.":"",i?`${H(i,"node")} selected.`:"Click or Shift-drag to select, drag to pan, Ctrl-scroll to zoom."].join(" ")})}function Vn({store:n},{names:t},e){let r=g("input",{type:"search",placeholder:"Name, then Enter"});return r.oninput=()=>r.setCustomValidity(""),r.onchange=()=>{let o=r.value.trim().toLowerCase();if(!o)return;let i=t.map(a=>a.toLowerCase()),s=i.indexOf(o),l=s>=0?s:i.findIndex(a=>a.includes(o));if(l<0){r.setCustomValidity("No node has this name."),r.reportValidity();return}n.set("nodes",[l]),e.visit(l)},Y("Find",r)}var Rt=class{count;width;start;step;constructor({low:t,high:e,step:r},o){let i=r?(e-t)/r+1:o,s=Math.ceil(i/o);this.step=r,this.count=Math.ceil(i/s),this.width=r?r*s:(e-t)/o,this.start=t-r/2}edge(t){return this.start+t*this.width}index(t){let{start:e,width:r,count:o}=this,i=new Uint16Array(t.length);for(let s=0;s<i.length;s++)i[s]=Math.min(o-1,Math.floor((t[s]-e)/r));return i}range(t,e){let r=!this.step&&e===this.count-1?this.width*1e-9:0;return[this.edge(t)+this.step/2,this.edge(e+1)-this.step/2+r]}};function Gt([n,t]){return n===t?P(n):`${P(n)} to ${P(t)}`}function Ce(n){return[...new Set(n.filter(Le).flatMap(e=>[...new Set(e.n_blocks)]))].sort((e,r)=>e-r)}function Le({n_blocks:n}){return n.some(t=>t!==n[0])}function Dt(n){return(E(n.chain)??0)+1}function Re(n,t,e){return n.flatMap((r,o)=>{let i=r.chain.map((s,l)=>l);return e!==null&&Le(r)&&(i=i.filter(s=>r.n_blocks[s]===e)),t==="models"?[{name:r.name,model:o,draws:i}]:Array.from({length:Dt(r)},(s,l)=>({name:n.length>1?`${r.name}, chain ${l}`:`Chain ${l}`,model:o,draws:i.filter(a=>r.chain[a]===l)}))})}function Ge({models:n,statistics:t},e){let r=t.filter(({label:o})=>Object.hasOwn(e,o));return n.map((o,i)=>{let s=new Uint8Array(o.chain.length).fill(1);for(let l of r){let a=l.values[i],[c,h]=e[l.label];if(!a)return s.fill(0);for(let f=0;f<s.length;f++)s[f]&=+(a[f]>=c)&+(a[f]<=h)}return s})}function Pe({draws:n,model:t},e){let r=e[t],o=0;for(let i=0;i<n.length;i++)o+=r[n[i]];return o}function Ve({draws:n},t,e,r){let o=new Uint32Array(e);for(let i=0;i<n.length;i++)o[t[n[i]]]+=r?r[n[i]]:1;return o}var Pt=class{constructor(t,e,r,o){this.statistic=e;let i=[...new Set(e.observed.filter(d=>d!==null))],s=i.length?`observed ${i.map(P).join(", ")}`:"",l=new _(e.label,o,k(o*.8,200,280),{note:s}),a=new Rt(e,t.store.get("bins")),c=e.values.map(d=>d&&a.index(d));this.frame=l,this.store=t.store,this.bins=a,this.layers=r.flatMap((d,b)=>{let x=c[d.model];if(!x||!d.draws.length)return[];let y=Ve(d,x,a.count);return[{series:d,tint:M(b),bin:x,all:y,kept:y}]});let h=this.layers.map(({all:d,series:b})=>(E(d)??0)/b.draws.length),f=Math.min(1,(E(h)??1)*1.06),u=[a.edge(0),a.edge(a.count)];this.x=l.x(u),this.y=l.y([0,f]),l.xAxis(ot(this.x,u,o/64,e.step>0)),l.yAxis(Et(this.y,f));let p=i.map(d=>this.rule(d));l.marks.append(this.brush,this.ghosts,this.bars,...p),l.root.classList.add("brushable"),this.listen(new z(l,t.tooltip,a.count,d=>this.read(d)))}statistic;frame;store;bins;layers;x;y;ghosts=m("g",{class:"ghost"});bars=m("g");brush=m("rect",{class:"brush"});draw(t){let{frame:e,x:r,statistic:o}=this,i=this.store.get("brushes"),s=Object.keys(i).length>0;for(let p of this.layers){let d=t[p.series.model];p.kept=s?Ve(p.series,p.bin,this.bins.count,d):p.all}s?this.ghosts.hasChildNodes()||this.ghosts.append(...this.layers.map(p=>this.shape(p,p.all))):this.ghosts.replaceChildren(),this.bars.replaceChildren(...this.layers.map(p=>A(this.shape(p,p.kept),{class:`series ${p.tint}`})));let[l,a]=Object.hasOwn(i,o.label)?i[o.label]:[],c=p=>k(r(p),e.start,e.right),h=l===void 0?0:c(l-o.step/2),f=a===void 0?0:c(a+o.step/2),u=e.bottom-e.top;A(this.brush,{x:h,y:e.top,width:Math.max(0,f-h),height:u})}shape({series:t},e){let{x:r,bins:o,frame:i}=this,s=this.layers.length===1,l=r(o.edge(1))-r(o.edge(0)),a=s&&l>4?1:0,c=s?"bar":this.layers.length===2?"bar wash":"bar faint",h=m("g"),f="";return e.forEach((u,p)=>{if(!u)return;let[d,b]=[r(o.edge(p)),this.y(u/t.draws.length)],x={x:d+a/2,y:b,width:l-a,height:i.bottom-b};h.append(m("rect",{class:c,...x})),e[p-1]||(f+=U([[d,i.bottom]])),f+=`V${b}h${l}${e[p+1]?"":`V${i.bottom}`}`}),s||h.append(m("path",{class:"line",d:f})),h}rule(t){let{observed:e}=this.statistic,r=e.every(a=>a===null||a===t),o=this.layers.find(({series:a})=>e[a.model]===t),{top:i,bottom:s}=this.frame,l=this.x(t);return m("g",{class:r?"ink":o?.tint},m("line",{class:"line observed",x1:l,x2:l,y1:i-3,y2:s}),m("path",{class:"solid",d:`M${l-4} ${i-7}h8l-4 6z`}))}read(t){return{heading:`${this.statistic.label}: ${Gt(this.bins.range(t,t))}`,rows:this.layers.map(({series:e,tint:r,all:o,kept:i})=>{let s=W(o[t]/e.draws.length),l=i===o?`(${s})`:`selected of ${$(o[t])}`;return[e.name,`${$(i[t])} ${l}`,r]})}}brushes(t,e=t){let{[this.statistic.label]:r,...o}=this.store.get("brushes");if(t===void 0||e===void 0)return o;let i=this.bins.range(Math.min(t,e),Math.max(t,e));return{...o,[this.statistic.label]:i}}listen(t){let{store:e}=this,{root:r}=this.frame,o;r.addEventListener("pointerdown",i=>{i.button===0&&(r.setPointerCapture(i.pointerId),o={from:t.under(i),startX:i.clientX})}),r.addEventListener("pointermove",i=>{!o||o.to===void 0&&Math.abs(i.clientX-o.startX)<3||o.to!==t.under(i)&&(o.to=t.under(i),e.preview("brushes",this.brushes(o.from,o.to)),t.show(o.to))}),r.addEventListener("lostpointercapture",()=>{if(!o)return;let i=o.to===void 0&&this.statistic.label in e.get("brushes");e.set("brushes",i?this.brushes():this.brushes(o.from,o.to)),o=void 0}),t.onExtend=(i,s)=>e.set("brushes",this.brushes(i,s)),O(r,{Enter:()=>e.set("brushes",this.brushes(Math.max(0,t.index))),Escape:()=>e.set("brushes",this.brushes())})}};function Ne(n,t){Nn(n,t),n.store.rebuild(["statistics","bins","overlay","n_blocks"],e=>zn({...n,store:e},t))}function Nn({store:n,controls:t},{models:e,statistics:r,shown:o}){let i=r.map(({label:a})=>a);t.append(xt(n,"statistics","Statistics",i,o),On(n)),e.some(a=>Dt(a)>1)&&t.append(nt(n,"overlay","Colour by",[["models","Model"],["chains","Chain"]]));let s=Ce(e).map(a=>[a,$(a)]);s.length&&t.append(nt(n,"n_blocks","Blocks",[[null,"Any"],...s]));let l=F("Clear selection",()=>n.set("brushes",{}));n.watch(["brushes"],()=>{l.disabled=Object.keys(n.get("brushes")).length===0}),t.append(l)}function On(n){let t=g("input",{type:"range",min:5,max:100});return t.oninput=()=>n.preview("bins",t.valueAsNumber),t.onchange=()=>n.set("bins",t.valueAsNumber),n.watch(["bins"],()=>{t.valueAsNumber=n.get("bins"),t.title=`At most ${n.get("bins")} bins`}),Y("Bins",t)}function zn(n,t){let{store:e}=n,r=Re(t.models,e.get("overlay"),e.get("n_blocks")),o=(e.get("statistics")??t.shown).flatMap(a=>t.statistics.find(c=>c.label===a)??[]),i=ct(n,o.length),s=o.map(a=>new Pt(n,a,r,i));n.figures.replaceChildren(...s.map(({frame:a})=>a.root)),n.legend.replaceChildren(...r.map(({name:a},c)=>j(a,M(c),"square"))),o.some(({observed:a})=>a.some(c=>c!==null))&&n.legend.append(j("Observed","ink","rule"));let l=zt(r,({draws:a})=>a.length);e.watch(["brushes"],()=>{let a=e.get("brushes"),c=Ge(t,a);for(let p of s)p.draw(c);let h=Object.entries(a).map(([p,d])=>`${p} ${Gt(d)}`),f=zt(r,p=>Pe(p,c)),u=W(f/(l||1));n.caption.textContent=h.length?`${$(f)} of ${H(l,"draw")} selected (${u}): ${h.join("; ")}.`:`${H(l,"draw")}. Drag across a histogram, or press Shift and the arrow keys, to filter the others.`})}function Oe(n,{models:t,panels:e}){n.legend.append(...t.map((o,i)=>j(o,M(i),"disc"))),n.caption.textContent="Root-mean-square deviation of the predicted statistic from the observed one. Lower is better.";let r=ct(n,e.length);for(let{label:o,max_blocks:i,rmsd:s}of e){let l=new _(o,r,k(r*.72,220,300),{below:40,left:46,note:"RMSD"}),a=[...new Set(i.flatMap(u=>[...u]))].sort((u,p)=>u-p),c=[0,(E(s,u=>E(u))||1)*1.06],[h,f]=[l.x([-.5,a.length-.5]),l.y(c)];l.xAxis(a.map((u,p)=>[h(p),$(u)]),"max_blocks"),l.yAxis(ot(f,c,4)),s.forEach((u,p)=>{let d=Array.from(u,(y,v)=>[h(a.indexOf(i[p][v])),f(y)]),b=d.map(([y,v])=>m("circle",{class:"dot",cx:y,cy:v,r:4.5})),x=m("path",{class:"line thick",d:U(d)});l.marks.append(m("g",{class:M(p)},x,...b))}),new z(l,n.tooltip,a.length,u=>({heading:`${o}, max_blocks ${a[u]}`,rows:t.flatMap((p,d)=>{let b=i[d].indexOf(a[u]);return b<0?[]:[[p,P(s[d][b]),M(d)]]})})),n.figures.append(l.root)}}function ze(n,t){for(let{title:e,columns:r,numeric:o,rows:i}of t){let s=(c,h)=>g("tr",{},...h.map((f,u)=>g(c,{class:o[u]?"numeric":void 0},f))),l=g("table",{"aria-label":e},g("thead",{},s("th",r)),g("tbody",{},...i.map(c=>s("td",c)))),a=g("div",{tabindex:0},l);n.figures.append(g("section",{},g("h3",{},e),a))}}var Fn=12,_n=136;function Fe(n,t){let e=t.map(({label:s})=>s),r=e.slice(0,Fn);n.store.get("status")?.running||n.controls.append(xt(n.store,"parameters","Parameters",e,r)),n.legend.append(...me(t[0].chains.length)),n.caption.textContent="Each row has a parameter's draws in order, and their distribution. Chains that have converged overlap.";let o=n.width>=860?2:1,i=Math.floor((n.width-26*(o-1))/o);n.store.watch(["parameters"],()=>{let s=new Set(n.store.get("parameters")??r),l=t.filter(({label:a})=>s.has(a));n.figures.replaceChildren(...l.map(a=>Hn(n,a,i)))})}function Hn(n,t,e){let{chains:r,grid:o,spacing:i}=t,s=Math.round(e*.2),l={note:t.verdict,warn:!t.healthy,left:46,margin:s},a=new _(t.label,e,_n,l),c=E(r,x=>x.length)??0,h=[-i/2,(c-.5)*i],f=rt(o),[u,p]=[a.x(h),a.y(f)];a.xAxis(ot(u,h,e/110,!0)),a.yAxis(ot(p,f,3,t.discrete));let d=a.right+10,b=(s-12)/(E(t.densities,x=>E(x))||1);return r.forEach((x,y)=>{let v=U(Array.from(x,(S,V)=>[u(V*i),p(S)])),C=U(Array.from(o,(S,V)=>[d+t.densities[y][V]*b,p(S)]));a.marks.append(m("g",{class:M(y)},m("path",{class:"line trace",d:v}),m("path",{class:"faint",d:`${C}H${d}V${a.bottom}z`}),m("path",{class:"line thin",d:C})))}),new z(a,n.tooltip,c,x=>({heading:`${t.label}, draw ${$(x*i)}`,rows:r.flatMap((y,v)=>x<y.length?[[`Chain ${v}`,P(y[x]),M(v)]]:[])})),a.root}function jn({sweep:n,histograms:t,fit:e,graph:r,partitions:o,traces:i,tables:s}){return[n&&["sweep","Sweep",a=>Oe(a,n)],t&&["statistics","Statistics",a=>Ne(a,t)],e&&["fit","Goodness of fit",a=>we(a,e)],r&&["network","Network",a=>Te(a,r)],r&&o&&["blocks","Blocks",a=>xe(a,r,o)],i&&["traces","Traces",a=>Fe(a,i)],s&&["summary","Summary",a=>ze(a,s)]].filter(a=>a!==null)}function _e(n,t){return t.find(([e])=>e===n.get("tab"))??t[0]}function Un(n,t){let e=t.map(([s,l])=>A(F(l,()=>n.set("tab",s)),{role:"tab"})),r=g("div",{role:"tablist"},...e),o=()=>t.indexOf(_e(n,t)),i=s=>()=>{let l=e[(o()+s+t.length)%t.length];l.focus(),l.click()};return O(r,{ArrowLeft:i(-1),ArrowRight:i(1)}),n.watch(["tab"],()=>{for(let[s,l]of e.entries())A(l,{"aria-selected":s===o(),tabindex:s===o()?0:-1})}),r}function He(n,t){let e=new yt,r=g("header"),o=g("div"),i=g("div",{role:"tabpanel"}),s=g("div",{class:"app"}),l=(y,v)=>F(v,()=>ie(i,i.dataset.tab??"figure",y),`Save as ${v}`),a=g("span",{class:"joined"},l("svg","SVG"),l("png","PNG")),h=A(F("",()=>n.set("theme",s.classList.contains("dark")?"light":"dark"),"Switch between light and dark"),{class:"theme"}),f=g("nav",{},o,g("span",{class:"actions"},a,h));s.append(r,pe(n),f,i,e.root),s.style.fontFamily=Ht;let u=g("div",{class:"localergm","data-lm-suppress-shortcuts":!0});u.attachShadow({mode:"open"}).append(g("style",{},ge,Xt),s),t.append(u);let p=be(n,u,s),d=0,b=()=>{};n.rebuild(["page"],y=>{let v=Yt(y.get("page")),C=jn(v);r.replaceChildren(g("h2",{},v.title),...v.notices.map(S=>g("p",{class:"notice"},S))),f.hidden=C.length===0,o.replaceChildren(Un(y,C)),b=y.rebuild(["tab"],S=>{let V=_e(S,C);if(e.hide(),!V||!d)return;let[T,it,Q]=V,[tt,et,X,w]=["controls","legend","figures","caption"].map(K=>g("div",{class:K}));A(i,{"data-tab":T,"aria-label":it}),i.replaceChildren(tt,et,X,A(w,{"aria-live":"polite"})),a.hidden=T==="summary",Q({store:S,width:d,controls:tt,legend:et,figures:X,caption:w,tooltip:e})})});let x=new ResizeObserver(()=>requestAnimationFrame(()=>{let y=Math.floor(i.getBoundingClientRect().width);!y||y===d||n.signal.aborted||(d=y,p(),b())}));x.observe(u),n.signal.addEventListener("abort",()=>{x.disconnect(),u.remove()})}var Vt=class n{constructor(t,e){this.host=t;this.signal=e}host;signal;get(t){return this.host.get(t)}preview(t,e){this.host.set(t,e)}set(t,e){this.preview(t,e),this.host.save_changes()}watch(t,e){for(let r of t){let o=()=>this.signal.aborted||e();this.host.on(`change:${r}`,o),this.signal.addEventListener("abort",()=>this.host.off(`change:${r}`,o))}e()}rebuild(t,e){let r=new AbortController;this.signal.addEventListener("abort",()=>r.abort());let o=()=>{r.abort(),r=new AbortController,e(new n(this.host,r.signal))};return this.watch(t,o),o}};function je(n){let t=new EventTarget;return{get:e=>n[e],set(e,r){n[e]!==r&&(n[e]=r,t.dispatchEvent(new Event(`change:${e}`)))},on:(e,r)=>t.addEventListener(e,r),off:(e,r)=>t.removeEventListener(e,r),save_changes(){},send(){}}}function Ue({model:n,el:t}){let e=new AbortController;return He(new Vt(n,e.signal),t),()=>e.abort()}function wi(n,t,e){let r=atob(e),o=new Uint8Array(r.length).map((i,s)=>r.charCodeAt(s));Ue({model:je({...t,page:new DataView(o.buffer)}),el:n})}var vi={render:Ue};export{vi as default,wi as renderReport};
/*! d3-array
Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.
*/
/*! d3-format
Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.
*/
