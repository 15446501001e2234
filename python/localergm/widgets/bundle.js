// Generated from widget/src by `npm run build`.
function A(n,t){for(let[e,r]of Object.entries(t))r!==void 0&&n.setAttribute(e,String(r));return n}function b(n,t={},...e){let r=A(document.createElement(n),t);return r.append(...e),r}function u(n,t={},...e){let r=A(document.createElementNS("http://www.w3.org/2000/svg",n),t);return r.append(...e),r}function R(n,t){n.addEventListener("keydown",e=>{let r=e,o=t[r.key];!o||r.ctrlKey||r.metaKey||r.altKey||(r.preventDefault(),r.stopPropagation(),o(r))})}function W(n,t){let e=n.getBoundingClientRect();return[t.clientX-e.left,t.clientY-e.top]}function k(n,t,e){return Math.max(t,Math.min(e,n))}var wt=class{root=b("div",{class:"tooltip",role:"status"});show({heading:t,rows:e},r,o,i){let{root:s}=this;s.replaceChildren(b("strong",{},t),...e.map(([m,p,g])=>b("div",{},g?b("i",{class:g}):"",b("span",{},m),b("b",{},p))));let l=s.parentElement.getBoundingClientRect(),a=r.getBoundingClientRect(),c=a.left-l.left+o,h=a.top-l.top+i-s.offsetHeight/2,f=c+20+s.offsetWidth<l.width,d=Math.max(0,f?c+16:c-16-s.offsetWidth);s.style.translate=`${d}px ${k(h,0,l.height-s.offsetHeight-4)}px`}hide(){this.root.replaceChildren()}};function ft(n){A(n,{tabindex:0,role:"application"})}var O=class{constructor(t,e,r,o){this.frame=t;this.tooltip=e;this.columns=r;this.read=o;let{root:i}=t;ft(i),t.marks.before(this.band),i.addEventListener("pointermove",s=>this.show(this.under(s))),i.addEventListener("pointerleave",()=>this.hide()),i.addEventListener("blur",()=>this.hide()),R(i,{ArrowLeft:s=>this.step(this.index-1,s),ArrowRight:s=>this.step(this.index+1,s),Home:s=>this.step(0,s),End:s=>this.step(r-1,s)})}frame;tooltip;columns;read;index=-1;onExtend=(t,e)=>{};anchor=-1;band=u("rect",{class:"cursor"});under(t){let[e]=W(this.frame.root,t);return k(Math.floor(this.frame.x([0,this.columns]).invert(e)),0,this.columns-1)}step(t,e){let r=k(t,0,this.columns-1);e.shiftKey?(this.anchor<0&&(this.anchor=Math.max(0,this.index)),this.onExtend(this.anchor,r)):this.anchor=-1,this.show(r)}show(t){let{top:e,bottom:r,root:o}=this.frame,i=this.frame.x([0,this.columns]);this.index=t,A(this.band,{x:i(t),y:e,width:i(1)-i(0),height:r-e}),this.tooltip.show(this.read(t),o,i(t+.5),e+24)}hide(){A(this.band,{width:0}),this.tooltip.hide()}};function z(n,t,e){let r=b("button",{type:"button","aria-label":e,title:e},n);return r.onclick=t,r}function I(n,t){return t.setAttribute("aria-label",n),b("label",{},b("span",{},n),t)}function ht(n,t){let e=b("select",{},...n.map(([,r])=>b("option",{},r)));return e.onchange=()=>t(n[e.selectedIndex][0]),e}function dt(n,t,e,r){let o=ht(r,i=>n.set(t,i));return n.watch([t],()=>{o.selectedIndex=r.findIndex(([i])=>i===n.get(t))}),I(e,o)}function vt(n,t,e,r,o){let i=r.map(()=>b("input",{type:"checkbox"})),s=b("summary"),l=b("div",{},...i.map((h,f)=>b("label",{},h,r[f]))),a=b("details",{},s,l);l.onchange=()=>{let h=r.filter((f,d)=>i[d].checked);n.set(t,h)},n.watch([t],()=>{let h=new Set(n.get(t)??o);for(let[f,d]of i.entries())d.checked=h.has(r[f]);s.textContent=`${e}: ${i.filter(f=>f.checked).length} of ${i.length}`}),R(a,{Escape(){a.open=!1,s.focus()}});let c=h=>{h.composedPath().includes(a)||(a.open=!1)};return document.addEventListener("pointerdown",c,{signal:n.signal}),a}var Zt=`/* Series colours are Okabe and Ito's, then three of Paul Tol's. */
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
.series:last-child .wash {
  fill-opacity: 0.62;
}
`;var De={uint8:Uint8Array,uint32:Uint32Array,float32:Float32Array,float64:Float64Array};function Jt(n){let t=new Uint8Array(n.buffer,n.byteOffset,n.byteLength),e=4+n.getUint32(0,!0);return JSON.parse(new TextDecoder().decode(t.subarray(4,e)),(r,o)=>{if(!o?.dtype)return o;let{buffer:i}=t.slice(e+o.start,e+o.stop);return new De[o.dtype](i)})}function Mt(n,t){return n==null||t==null?NaN:n<t?-1:n>t?1:n>=t?0:NaN}function We(n,t){return n==null||t==null?NaN:t<n?-1:t>n?1:t>=n?0:NaN}function te(n){let t,e,r;n.length!==2?(t=Mt,e=(l,a)=>Mt(n(l),a),r=(l,a)=>n(l)-a):(t=n===Mt||n===We?n:Xe,e=n,r=n);function o(l,a,c=0,h=l.length){if(c<h){if(t(a,a)!==0)return h;do{let f=c+h>>>1;e(l[f],a)<0?c=f+1:h=f}while(c<h)}return c}function i(l,a,c=0,h=l.length){if(c<h){if(t(a,a)!==0)return h;do{let f=c+h>>>1;e(l[f],a)<=0?c=f+1:h=f}while(c<h)}return c}function s(l,a,c=0,h=l.length){let f=o(l,a,c,h-1);return f>c&&r(l[f-1],a)>-r(l[f],a)?f-1:f}return{left:o,center:s,right:i}}function Xe(){return 0}function Ye(n){return n===null?NaN:+n}var ee=te(Mt),Qn=ee.right,tr=ee.left,er=te(Ye).center;var nr=ne(re),rr=ne(Ze);function ne(n){return function(t,e,r=e){if(!((e=+e)>=0))throw new RangeError("invalid rx");if(!((r=+r)>=0))throw new RangeError("invalid ry");let{data:o,width:i,height:s}=t;if(!((i=Math.floor(i))>=0))throw new RangeError("invalid width");if(!((s=Math.floor(s!==void 0?s:o.length/i))>=0))throw new RangeError("invalid height");if(!i||!s||!e&&!r)return t;let l=e&&n(e),a=r&&n(r),c=o.slice();return l&&a?(st(l,c,o,i,s),st(l,o,c,i,s),st(l,c,o,i,s),at(a,o,c,i,s),at(a,c,o,i,s),at(a,o,c,i,s)):l?(st(l,o,c,i,s),st(l,c,o,i,s),st(l,o,c,i,s)):a&&(at(a,o,c,i,s),at(a,c,o,i,s),at(a,o,c,i,s)),t}}function st(n,t,e,r,o){for(let i=0,s=r*o;i<s;)n(t,e,i,i+=r,1)}function at(n,t,e,r,o){for(let i=0,s=r*o;i<r;++i)n(t,e,i,i+s,r)}function Ze(n){let t=re(n);return(e,r,o,i,s)=>{o<<=2,i<<=2,s<<=2,t(e,r,o+0,i+0,s),t(e,r,o+1,i+1,s),t(e,r,o+2,i+2,s),t(e,r,o+3,i+3,s)}}function re(n){let t=Math.floor(n);if(t===n)return Je(n);let e=n-t,r=2*n+1;return(o,i,s,l,a)=>{if(!((l-=a)>=s))return;let c=t*i[s],h=a*t,f=h+a;for(let d=s,m=s+h;d<m;d+=a)c+=i[Math.min(l,d)];for(let d=s,m=l;d<=m;d+=a)c+=i[Math.min(l,d+h)],o[d]=(c+e*(i[Math.max(s,d-f)]+i[Math.min(l,d+f)]))/r,c-=i[Math.max(s,d-h)]}}function Je(n){let t=2*n+1;return(e,r,o,i,s)=>{if(!((i-=s)>=o))return;let l=n*r[o],a=s*n;for(let c=o,h=o+a;c<h;c+=s)l+=r[Math.min(i,c)];for(let c=o,h=i;c<=h;c+=s)l+=r[Math.min(i,c+a)],e[c]=l/t,l-=r[Math.max(o,c-a)]}}function nt(n,t){let e,r;if(t===void 0)for(let o of n)o!=null&&(e===void 0?o>=o&&(e=r=o):(e>o&&(e=o),r<o&&(r=o)));else{let o=-1;for(let i of n)(i=t(i,++o,n))!=null&&(e===void 0?i>=i&&(e=r=i):(e>i&&(e=i),r<i&&(r=i)))}return[e,r]}var Qe=Array.prototype,or=Qe.slice;var tn=Math.sqrt(50),en=Math.sqrt(10),nn=Math.sqrt(2);function kt(n,t,e){let r=(t-n)/Math.max(0,e),o=Math.floor(Math.log10(r)),i=r/Math.pow(10,o),s=i>=tn?10:i>=en?5:i>=nn?2:1,l,a,c;return o<0?(c=Math.pow(10,-o)/s,l=Math.round(n*c),a=Math.round(t*c),l/c<n&&++l,a/c>t&&--a,c=-c):(c=Math.pow(10,o)*s,l=Math.round(n/c),a=Math.round(t/c),l*c<n&&++l,a*c>t&&--a),a<l&&.5<=e&&e<2?kt(n,t,e*2):[l,a,c]}function ut(n,t,e){if(t=+t,n=+n,e=+e,!(e>0))return[];if(n===t)return[n];let r=t<n,[o,i,s]=r?kt(t,n,e):kt(n,t,e);if(!(i>=o))return[];let l=i-o+1,a=new Array(l);if(r)if(s<0)for(let c=0;c<l;++c)a[c]=(i-c)/-s;else for(let c=0;c<l;++c)a[c]=(i-c)*s;else if(s<0)for(let c=0;c<l;++c)a[c]=(o+c)/-s;else for(let c=0;c<l;++c)a[c]=(o+c)*s;return a}function Qt(n,t,e){return t=+t,n=+n,e=+e,kt(n,t,e)[2]}function oe(n,t,e){t=+t,n=+n,e=+e;let r=t<n,o=r?Qt(t,n,e):Qt(n,t,e);return(r?-1:1)*(o<0?1/-o:o)}function E(n,t){let e;if(t===void 0)for(let r of n)r!=null&&(e<r||e===void 0&&r>=r)&&(e=r);else{let r=-1;for(let o of n)(o=t(o,++r,n))!=null&&(e<o||e===void 0&&o>=o)&&(e=o)}return e}function zt(n,t){let e;if(t===void 0)for(let r of n)r!=null&&(e>r||e===void 0&&r>=r)&&(e=r);else{let r=-1;for(let o of n)(o=t(o,++r,n))!=null&&(e>o||e===void 0&&o>=o)&&(e=o)}return e}function P(n,t,e){n=+n,t=+t,e=(o=arguments.length)<2?(t=n,n=0,1):o<3?1:+e;for(var r=-1,o=Math.max(0,Math.ceil((t-n)/e))|0,i=new Array(o);++r<o;)i[r]=n+r*e;return i}var ir=rn(Math.random);function rn(n){return function(e,r=0,o=e.length){let i=o-(r=+r);for(;i;){let s=n()*i--|0,l=e[i+r];e[i+r]=e[s+r],e[s+r]=l}return e}}function _t(n,t){let e=0;if(t===void 0)for(let r of n)(r=+r)&&(e+=r);else{let r=-1;for(let o of n)(o=+t(o,++r,n))&&(e+=o)}return e}var St=12,ie=3,se=["fill","fill-opacity","stroke","stroke-opacity","stroke-width"],on=[...se,"stroke-linejoin","shape-rendering"],sn=[...se,"font-family","font-size","font-weight","text-anchor","paint-order"];function an(n){let t=n.cloneNode(!0),e=t.querySelectorAll("*");n.querySelectorAll("*").forEach((r,o)=>{let i=getComputedStyle(r);for(let s of r.tagName==="text"?sn:on)e[o].setAttribute(s,i.getPropertyValue(s))});for(let r of t.querySelectorAll(".cursor, .marker"))r.remove();return u("g",{},t)}function ln(n){let t=[...n.querySelectorAll("svg")],e=t.map(l=>l.getBoundingClientRect()),r=(zt(e,l=>l.left)??0)-St,o=(zt(e,l=>l.top)??0)-St,i=Math.ceil((E(e,l=>l.right)??0)+St-r),s=Math.ceil((E(e,l=>l.bottom)??0)+St-o);return u("svg",{width:i,height:s,viewBox:`0 0 ${i} ${s}`},u("rect",{width:i,height:s,fill:getComputedStyle(n).getPropertyValue("--paper")}),...t.map((l,a)=>A(an(l),{transform:`translate(${e[a].left-r} ${e[a].top-o})`})))}async function cn(n){let t=b("img",{src:URL.createObjectURL(n)});await t.decode(),URL.revokeObjectURL(t.src);let e=new OffscreenCanvas(t.width*ie,t.height*ie);return e.getContext("2d")?.drawImage(t,0,0,e.width,e.height),e.convertToBlob()}async function ae(n,t,e){let r=new XMLSerializer().serializeToString(ln(n)),o=new Blob([r],{type:"image/svg+xml"}),i=URL.createObjectURL(e==="svg"?o:await cn(o));b("a",{href:i,download:`${t}.${e}`}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}function fn(n){return Math.abs(n=Math.round(n))>=1e21?n.toLocaleString("en").replace(/,/g,""):n.toString(10)}function Et(n,t){if(!isFinite(n)||n===0)return null;var e=(n=t?n.toExponential(t-1):n.toExponential()).indexOf("e"),r=n.slice(0,e);return[r.length>1?r[0]+r.slice(2):r,+n.slice(e+1)]}function ue(n){return n=Et(Math.abs(n)),n?n[1]:NaN}function hn(n,t){return function(e,r){for(var o=e.length,i=[],s=0,l=n[0],a=0;o>0&&l>0&&(a+l+1>r&&(l=Math.max(1,r-a)),i.push(e.substring(o-=l,o+l)),!((a+=l+1)>r));)l=n[s=(s+1)%n.length];return i.reverse().join(t)}}function dn(n){return function(t){return t.replace(/[0-9]/g,function(e){return n[+e]})}}var un=/^(?:(.)?([<>=^]))?([+\-( ])?([$#])?(0)?(\d+)?(,)?(\.\d+)?(~)?([a-z%])?$/i;function Kt(n){if(!(t=un.exec(n)))throw new Error("invalid format: "+n);var t;return new Ht({fill:t[1],align:t[2],sign:t[3],symbol:t[4],zero:t[5],width:t[6],comma:t[7],precision:t[8]&&t[8].slice(1),trim:t[9],type:t[10]})}Kt.prototype=Ht.prototype;function Ht(n){this.fill=n.fill===void 0?" ":n.fill+"",this.align=n.align===void 0?">":n.align+"",this.sign=n.sign===void 0?"-":n.sign+"",this.symbol=n.symbol===void 0?"":n.symbol+"",this.zero=!!n.zero,this.width=n.width===void 0?void 0:+n.width,this.comma=!!n.comma,this.precision=n.precision===void 0?void 0:+n.precision,this.trim=!!n.trim,this.type=n.type===void 0?"":n.type+""}Ht.prototype.toString=function(){return this.fill+this.align+this.sign+this.symbol+(this.zero?"0":"")+(this.width===void 0?"":Math.max(1,this.width|0))+(this.comma?",":"")+(this.precision===void 0?"":"."+Math.max(0,this.precision|0))+(this.trim?"~":"")+this.type};function mn(n){t:for(var t=n.length,e=1,r=-1,o;e<t;++e)switch(n[e]){case".":r=o=e;break;case"0":r===0&&(r=e),o=e;break;default:if(!+n[e])break t;r>0&&(r=0);break}return r>0?n.slice(0,r)+n.slice(o+1):n}var $t;function pn(n,t){var e=Et(n,t);if(!e)return $t=void 0,n.toPrecision(t);var r=e[0],o=e[1],i=o-($t=Math.max(-8,Math.min(8,Math.floor(o/3)))*3)+1,s=r.length;return i===s?r:i>s?r+new Array(i-s+1).join("0"):i>0?r.slice(0,i)+"."+r.slice(i):"0."+new Array(1-i).join("0")+Et(n,Math.max(0,t+i-1))[0]}function le(n,t){var e=Et(n,t);if(!e)return n+"";var r=e[0],o=e[1];return o<0?"0."+new Array(-o).join("0")+r:r.length>o+1?r.slice(0,o+1)+"."+r.slice(o+1):r+new Array(o-r.length+2).join("0")}var ce={"%":(n,t)=>(n*100).toFixed(t),b:n=>Math.round(n).toString(2),c:n=>n+"",d:fn,e:(n,t)=>n.toExponential(t),f:(n,t)=>n.toFixed(t),g:(n,t)=>n.toPrecision(t),o:n=>Math.round(n).toString(8),p:(n,t)=>le(n*100,t),r:le,s:pn,X:n=>Math.round(n).toString(16).toUpperCase(),x:n=>Math.round(n).toString(16)};function fe(n){return n}var he=Array.prototype.map,de=["y","z","a","f","p","n","\xB5","m","","k","M","G","T","P","E","Z","Y"];function gn(n){var t=n.grouping===void 0||n.thousands===void 0?fe:hn(he.call(n.grouping,Number),n.thousands+""),e=n.currency===void 0?"":n.currency[0]+"",r=n.currency===void 0?"":n.currency[1]+"",o=n.decimal===void 0?".":n.decimal+"",i=n.numerals===void 0?fe:dn(he.call(n.numerals,String)),s=n.percent===void 0?"%":n.percent+"",l=n.minus===void 0?"\u2212":n.minus+"",a=n.nan===void 0?"NaN":n.nan+"";function c(f,d){f=Kt(f);var m=f.fill,p=f.align,g=f.sign,x=f.symbol,y=f.zero,v=f.width,T=f.comma,S=f.precision,N=f.trim,C=f.type;C==="n"?(T=!0,C="g"):ce[C]||(S===void 0&&(S=12),N=!0,C="g"),(y||m==="0"&&p==="=")&&(y=!0,m="0",p="=");var ot=(d&&d.prefix!==void 0?d.prefix:"")+(x==="$"?e:x==="#"&&/[boxX]/.test(C)?"0"+C.toLowerCase():""),Q=(x==="$"?r:/[%p]/.test(C)?s:"")+(d&&d.suffix!==void 0?d.suffix:""),tt=ce[C],et=/[defgprs%]/.test(C);S=S===void 0?6:/[gprs]/.test(C)?Math.max(1,Math.min(21,S)):Math.max(0,Math.min(20,S));function Y(w){var B=ot,F=Q,it,Yt,bt;if(C==="c")F=tt(w)+F,w="";else{w=+w;var xt=w<0||1/w<0;if(w=isNaN(w)?a:tt(Math.abs(w),S),N&&(w=mn(w)),xt&&+w==0&&g!=="+"&&(xt=!1),B=(xt?g==="("?g:l:g==="-"||g==="("?"":g)+B,F=(C==="s"&&!isNaN(w)&&$t!==void 0?de[8+$t/3]:"")+F+(xt&&g==="("?")":""),et){for(it=-1,Yt=w.length;++it<Yt;)if(bt=w.charCodeAt(it),48>bt||bt>57){F=(bt===46?o+w.slice(it+1):w.slice(it))+F,w=w.slice(0,it);break}}}T&&!y&&(w=t(w,1/0));var yt=B.length+w.length+F.length,D=yt<v?new Array(v-yt+1).join(m):"";switch(T&&y&&(w=t(D+w,D.length?v-F.length:1/0),D=""),p){case"<":w=B+w+F+D;break;case"=":w=B+D+w+F;break;case"^":w=D.slice(0,yt=D.length>>1)+B+w+F+D.slice(yt);break;default:w=D+B+w+F;break}return i(w)}return Y.toString=function(){return f+""},Y}function h(f,d){var m=Math.max(-8,Math.min(8,Math.floor(ue(d)/3)))*3,p=Math.pow(10,-m),g=c((f=Kt(f),f.type="f",f),{suffix:de[8+m/3]});return function(x){return g(p*x)}}return{format:c,formatPrefix:h}}var At,X,bn;xn({thousands:",",grouping:[3],currency:["$",""]});function xn(n){return At=gn(n),X=At.format,bn=At.formatPrefix,At}function me(n){return Math.max(0,-ue(Math.abs(n)))}var jt='-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Helvetica, Arial, sans-serif',$=X(",d"),U=X(".1~%"),yn=X(",.4~r");function V(n){return Number.isInteger(n)||Math.abs(n)>=1e4?$(n):yn(n)}function K(n,t){return`${$(n)} ${t}${n===1?"":"s"}`}var pe=document.createElement("canvas").getContext("2d");function G(n,t=11,e=400){return pe.font=`${e} ${t}px ${jt}`,pe.measureText(n).width}function Z(n,t,e=11,r=400){if(G(n,e,r)<=t)return n;let o=[...n].slice(0,200);for(;o.length>1&&G(`${o.join("")}\u2026`,e,r)>t;)o.pop();return`${o.join("")}\u2026`}var J=10;function M(n){return`c${n%J}`}var wn={square:"M0 4h11v11h-11z",disc:"M0 9.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0",dot:"M2.5 9.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0",rule:"M4.5 2h2v15h-2z",line:"M0 8.5h11v2h-11z"};function H(n,t,e){let r=Z(n,420,12);return u("svg",{width:Math.ceil(G(r,12))+19,height:18,role:"img","aria-label":n},u("path",{class:`solid ${t}`,d:wn[e]}),u("text",{class:"key",x:17,y:14},r))}function ge(n){return Array.from({length:n},(t,e)=>H(`Chain ${e}`,M(e),"line"))}var vn=400;function be(n){let t=b("span"),e=b("span",{class:"meters"}),r=z("Stop",()=>{r.disabled=!0,n.host.send({action:"stop"})}),o=b("div",{class:"status"},e,t,r),i=0;return n.signal.addEventListener("abort",()=>clearTimeout(i)),n.watch(["status"],()=>{let s=n.get("status");clearTimeout(i),o.hidden=!s,s&&(t.textContent=s.text,r.hidden=!(s.running&&s.background),e.hidden=!s.running,e.replaceChildren(...s.chains.map((l,a)=>b("progress",{class:M(a),value:l,"aria-label":`Chain ${a}`}))),r.hidden||(i=setTimeout(()=>n.host.send({action:"poll"}),vn)))}),o}var xe=`:host {
  /* As wide as there is room, also in a box that shrinks to its contents. */
  display: grid;
  grid-template-columns: minmax(280px, 1200px);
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
  contain: inline-size;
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
.legend svg {
  max-width: 100%;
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
`;function kn(n){let t=new OffscreenCanvas(1,1).getContext("2d");t.fillStyle=getComputedStyle(n).color,t.fillRect(0,0,1,1);let[e,r,o]=t.getImageData(0,0,1,1).data;return e+r+o>384}function ye(n,t,e){let r=()=>{let i=n.get("theme");e.classList.toggle("dark",i==="auto"?kn(t):i==="dark")};t.addEventListener("transitionend",r);let o=new MutationObserver(r);return o.observe(document.body,{attributes:!0}),n.signal.addEventListener("abort",()=>o.disconnect()),n.watch(["theme"],r),r}function we([n,t],[e,r]){let o=(r-e)/(t-n);return Object.assign(i=>e+(i-n)*o,{invert:i=>n+(i-e)/o})}var It=X("~s");function rt(n,[t,e],r,o=!1){let i=ut(t,e,r).filter(a=>!o||Number.isInteger(a)),s=oe(t,e,r),l=s>=1e4?It:X(`,.${o?0:me(s)}f`);return i.map(a=>[n(a),a===0?"0":l(a)])}function ve(n,t){return ut(0,t,4).map(e=>[n(e),X(".2~%")(e)])}function j(n){return Array.from(n,([t,e],r)=>`${r?"L":"M"}${t.toFixed(1)} ${e.toFixed(1)}`).join("")}function mt(n,t,e){return u("svg",{class:"figure",width:t,height:e,role:"img","aria-label":n})}var _=class{constructor(t,e,r,{left:o=40,below:i=24,margin:s=0,note:l="",warn:a=!1}={}){this.width=e;this.height=r;this.start=o,this.right=e-8-s,this.bottom=r-i,this.root=mt(`${t} ${l}`.trim(),e,r);let c=e-G(l)-20;this.root.append(u("text",{class:"title",y:14},Z(t,c,13,600)),u("text",{class:a?"end warn":"end",x:e-8,y:14},l),this.grid,this.marks,this.axis)}width;height;root;marks=u("g");top=30;start;right;bottom;grid=u("g");axis=u("g");x(t){return we(t,[this.start,this.right])}y(t){return we(t,[this.bottom,this.top])}xAxis(t,e=""){let r=t.length>1?t[1][0]-t[0][0]:Number.POSITIVE_INFINITY,o=E(t,([,a])=>G(a))??0,i=Math.max(1,Math.ceil((o+6)/r)),s=t.at(-1)?.[1]==="\u221E"?0:(t.length-1)%i,l=this.bottom+.5;this.axis.replaceChildren(u("path",{class:"axis",d:`M${this.start} ${l}H${this.right}`}),u("text",{class:"middle",x:(this.start+this.right)/2,y:l+33},e));for(let[a,c]of t.filter((h,f)=>(t.length-1-f)%i===s)){let h=G(c)/2;this.axis.append(u("path",{class:"axis",d:`M${Math.floor(a)+.5} ${l}v4`}),u("text",{class:"middle",x:Math.min(a,this.width-h),y:l+16},c))}}yAxis(t){this.grid.replaceChildren(...t.flatMap(([e,r])=>[u("path",{class:"grid",d:`M${this.start} ${Math.floor(e)+.5}H${this.right}`}),u("text",{class:"end",x:this.start-6,y:e+4},r)]))}};function lt(n,t,e=250){let r=Math.max(1,Math.floor((n.width+26)/(e+26))),o=Math.ceil(t/Math.ceil(t/r));return Math.min(640,Math.floor((n.width-26*(o-1))/o))}var q=30,Tt=8,Ut=40;function Me(n,t,e){let r=e.order.length,o=n.width>=720,i=Math.min(600,o?Math.round(n.width*.6):n.width),s=b("div"),l=o?Math.min(420,n.width-i-26):i;n.figures.append(s,An(n,e,l));let a=e.band,c=b("input",{type:"range",min:0,value:0,class:"long"}),h=()=>{c.max=String(r-a),c.disabled=a===r;let f=c.valueAsNumber;s.replaceChildren(new qt(n,t,e,f,a,i).root);let d=a<r?` Nodes ${$(f+1)} to ${$(f+a)} of ${$(r)}.`:"";n.caption.textContent=`The probability that two nodes share a block, with nodes in order of their block.${d}`};if(c.oninput=h,r>Ut){let d=[e.band,100,Ut].filter((p,g)=>!g||p<e.band).map(p=>[p,K(p,"node")]),m=ht(d,p=>{a=p,h()});n.controls.append(I("Show",m),I("Position",c))}h()}var qt=class{constructor(t,e,r,o,i,s){this.stage=t;this.graph=e;this.data=r;this.first=o;this.size=i;let l=[...r.order.subarray(o,o+i)],a=i<=Ut?l.map(m=>Z(e.names[m],96)):[],c=Tt+(a.length?(E(a,m=>G(m))??0)+6:0);this.left=Math.ceil(c),this.cell=Math.min(26,(s-this.left-2)/i);let{left:h,cell:f}=this,d=f*i;this.root=mt("Co-clustering",h+d+2,q+d+c+2),this.root.append(u("text",{class:"title",y:14},"Co-clustering"),Sn(h+d),u("rect",{class:"ground",x:h,y:q,width:d,height:d}),this.cells()),l.forEach((m,p)=>{let[g,x]=[h+p*f,q+p*f],y=`M${h-Tt} ${x}h5v${f}h-5zM${g} ${q+d+3}h${f}v5h${-f}z`;if(this.root.append(u("path",{class:`solid crisp ${M(e.block[m])}`,d:y})),!a.length)return;let v=`translate(${g+f/2+4} ${q+d+Tt+5}) rotate(-90)`;this.root.append(u("text",{class:"end",x:h-Tt-5,y:x+f/2+4},a[p]),u("text",{class:"end",transform:v},a[p]))}),this.root.append(this.marker),this.listen()}stage;graph;data;first;size;root;left;cell;marker=u("rect",{class:"marker"});at=[0,0];percent(t,e){let{band:r,percent:o}=this.data;return o[(this.first+Math.min(t,e))*r+Math.abs(t-e)]}cells(){let{size:t,cell:e}=this,r=e>=10?1/e:0,o=new Array(101).fill("");for(let l=0;l<t;l++)for(let a=0,c=1;a<t;a+=c){let h=this.percent(l,a);for(c=1;!r&&a+c<t&&this.percent(l,a+c)===h;)c++;h&&(o[h]+=`M${a} ${l}h${c-r}v${1-r}h${r-c}z`)}let i=o.flatMap((l,a)=>l?[u("path",{class:"solid crisp",d:l,"fill-opacity":a/100})]:[]),s=`translate(${this.left} ${q}) scale(${e})`;return u("g",{class:"heat",transform:s},...i)}listen(){let{root:t,cell:e,left:r}=this;ft(t);let o=()=>{A(this.marker,{width:0}),this.stage.tooltip.hide()};t.addEventListener("pointermove",s=>{let[l,a]=W(t,s);l<r||a<q||a>q+e*this.size?o():this.show(Math.floor((a-q)/e),Math.floor((l-r)/e))}),t.addEventListener("pointerleave",o),t.addEventListener("blur",o);let i=(s,l)=>()=>this.show(this.at[0]+s,this.at[1]+l);R(t,{ArrowUp:i(-1,0),ArrowDown:i(1,0),ArrowLeft:i(0,-1),ArrowRight:i(0,1)})}show(...t){this.at=t.map(a=>k(a,0,this.size-1));let[e,r]=this.at,[o,i]=[this.left+r*this.cell,q+e*this.cell],s=this.at.map(a=>this.graph.names[this.data.order[this.first+a]]),l=[["Share a block",`${this.percent(e,r)}%`]];A(this.marker,{x:o,y:i,width:this.cell,height:this.cell}),this.stage.tooltip.show({heading:s.join(" and "),rows:l},this.root,o+this.cell,i)}};function Sn(n){let t=P(11).map(e=>{let r={x:n-124+e*8,y:5,width:8,height:10};return u("rect",{class:"solid crisp heat",...r,"fill-opacity":e/10})});return u("g",{},u("rect",{class:"ground",x:n-124,y:5,width:88,height:10}),...t,u("text",{class:"end",x:n-129,y:14},"0%"),u("text",{class:"end",x:n,y:14},"100%"))}function An(n,{n_blocks:t,share:e},r){let o=new _("Number of blocks",r,250,{note:"posterior probability"}),i=Math.min(1,(E(e)??1)*1.1),[s,l]=[o.x([-.5,e.length-.5]),o.y([0,i])];o.xAxis(Array.from(t,(c,h)=>[s(h),$(c)])),o.yAxis(ve(l,i));let a=Math.min(48,(s(1)-s(0))*.8);return e.forEach((c,h)=>{let f={x:s(h)-a/2,y:l(c),width:a,height:o.bottom-l(c)};if(o.marks.append(u("rect",{class:"bar heat",...f})),a>=28&&c>0){let d=c<.001?"<0.1%":U(c);o.marks.append(u("text",{class:"middle",x:s(h),y:l(c)-5},d))}}),new O(o,n.tooltip,e.length,c=>({heading:K(t[c],"block"),rows:[["Probability",U(e[c])]]})),o.root}var En=20;function pt(n,t){let e=n.get("scale");return e==="auto"?t:e}function Ct(n,t){let e=[["linear","Linear"],["sqrt","Square root"]],r=ht(e,o=>n.set("scale",o));return n.watch(["scale"],()=>{r.selectedIndex=e.findIndex(([o])=>o===pt(n,t))}),I("Scale",r)}function Lt(n,t,e,r,o){let i=t==="sqrt"?Math.sqrt:h=>h,s=n.y([0,i(e)*1.05]),l=h=>s(i(h)),a=t==="sqrt"?P(16).flatMap(h=>[1,2,5].map(f=>f*10**h)):ut(0,e/r,4).filter(Number.isInteger),c=[0];for(let h of a.map(f=>f*r))h<=e&&l(c[c.length-1])-l(h)>=En&&c.push(h);return n.yAxis(c.map(h=>[l(h),o(h)])),l}var $n=2.5;function ke(n,{models:t,panels:e}){n.controls.append(Ct(n.store,"sqrt")),n.legend.append(...t.map((o,i)=>H(o,M(i),"square"))),e.some(({observed:o})=>o)&&n.legend.append(H("Observed","ink","dot")),n.caption.textContent="Predicted counts: the median, the middle 50% (dark) and the middle 95% (light) of the draws.";let r=lt(n,e.length,t.length>2?400:270);n.store.watch(["scale"],()=>n.figures.replaceChildren(...e.map(o=>Tn(n,o,t,r))))}function Tn(n,t,e,r){let{categories:o,ordered:i,observed:s,quantiles:l}=t,a=new _(t.title,r,k(r*.68,210,280),{note:t.counted,below:i?24:36}),c=[s,...l.map(g=>g?.[4])],h=E(c,g=>g&&E(g))||1,f=Lt(a,pt(n.store,"sqrt"),h,1,It),d=a.x([-.5,o.length-.5]),m=o.map((g,x)=>[d(x),g]);i?a.xAxis(m):Cn(a,m);let p=Math.min(16,(d(1)-d(0))*.8/e.length);if(l.forEach((g,x)=>{if(!g)return;let y=(x-(e.length-1)/2)*p,v=p>=$n||!i?Ln(g,T=>d(T)+y,f,p*.9):Rn(g,d,f);a.marks.append(u("g",{class:M(x)},...v))}),s){let g=Array.from(s,(y,v)=>[d(v),f(y)]),x=u("g",{class:"ink"});x.append(u("path",{class:"line thin",d:j(g.slice(0,i))})),d(1)-d(0)>=6&&x.append(...g.map(([y,v])=>u("circle",{class:"dot",cx:y,cy:v,r:2.8}))),a.marks.append(x)}return new O(a,n.tooltip,o.length,g=>Gn(t,e,g)),a.root}function Cn(n,t){if(t[1][0]-t[0][0]>G("021D")+6){n.xAxis(t);return}n.xAxis([]);for(let[e,r]of t){let o=`translate(${e+4} ${n.bottom+7}) rotate(-65)`;n.marks.append(u("text",{class:"end small",transform:o},r))}}function Ln(n,t,e,r){let o=(s,l)=>Array.from(n[s],(a,c)=>`M${t(c)-r/2} ${e(a)}h${r}V${e(n[l][c])}h${-r}z`).join(""),i=Array.from(n[2],(s,l)=>`M${t(l)-r/2} ${e(s)}h${r}`);return[u("path",{class:"outer",d:o(0,4)}),u("path",{class:"inner",d:o(1,3)}),u("path",{class:"line thick",d:i.join("")})]}function Rn(n,t,e){let r=i=>Array.from(n[i],(s,l)=>[t(l),e(s)]),o=(i,s)=>j([...r(i),...r(s).reverse()]);return[u("path",{class:"outer",d:o(0,4)}),u("path",{class:"outer",d:o(1,3)}),u("path",{class:"line",d:j(r(2))})]}function Gn(n,t,e){let r=[];return n.observed&&r.push(["Observed",V(n.observed[e]),"ink"]),n.quantiles.forEach((o,i)=>{if(!o)return;let[s,,l,,a]=o.map(c=>V(c[e]));r.push([t[i],`${l} (${s} to ${a})`,M(i)])}),{heading:`${n.title}: ${n.categories[e]}`,rows:r}}var Se=60,Ae=15,Rt=class{constructor(t,e,r){this.graph=t;this.width=e;this.height=r;this.x=new Float32Array(t.x.length),this.y=new Float32Array(t.x.length),this.reset()}graph;width;height;x;y;zoom=1;widest=1;centre=[0,0];get radius(){return k(this.zoom,1.2,Ae)}reset(){let[t,e]=nt(this.graph.x),[r,o]=nt(this.graph.y),i=[(this.width-80)/(e-t+2),(this.height-48)/(o-r+2)];this.zoom=this.widest=Math.min(...i,Se/2),this.centre=[(t+e)/2,(r+o)/2],this.project()}pan(t,e){this.centre=[this.centre[0]-t/this.zoom,this.centre[1]-e/this.zoom],this.project()}magnify(t,e=this.width/2,r=this.height/2){let o=this.zoom;this.zoom=k(o*t,this.widest/2,Se);let i=this.zoom/o-1;this.pan((this.width/2-e)*i,(this.height/2-r)*i)}reveal(t){this.sees(t,-12)&&this.zoom>=6||(this.zoom=Math.max(this.zoom,10),this.centre=[this.graph.x[t],this.graph.y[t]],this.project())}snapshot(){let{zoom:t,x:e,y:r}=this,[o,i]=[e[0],r[0]];return()=>{let s=this.zoom/t;return`translate(${e[0]-o*s}px, ${r[0]-i*s}px) scale(${s})`}}sees(t,e=Ae){let[r,o]=[this.x[t],this.y[t]];return r>-e&&o>-e&&r<this.width+e&&o<this.height+e}nodeAt(t,e){let[r,o]=[-1,Math.max(this.radius+2,7)**2];for(let i=0;i<this.x.length;i++){let s=(this.x[i]-t)**2+(this.y[i]-e)**2;s<o&&([r,o]=[i,s])}return r}project(){for(let t=0;t<this.x.length;t++)this.x[t]=(this.graph.x[t]-this.centre[0])*this.zoom+this.width/2,this.y[t]=(this.graph.y[t]-this.centre[1])*this.zoom+this.height/2}};var Pn=200,Ee=100,L=n=>Math.round(n*10)/10;function gt(n,t){let e=u("g",{class:n});for(let r=0;r<t.length;r+=Ee)e.append(u("path",{d:t.slice(r,r+Ee).join("")}));return e}function Te(n,t,e){let[r,o]=[L(e),L(e)*2],i=`a${r} ${r} 0 1 0 `;return`M${L(n-e)} ${L(t)}${i}${o} 0${i}${-o} 0`}function $e(n,t,e,r,o){let i=l=>`${L(n+e*Math.sin(l*2*Math.PI))} ${L(t-e*Math.cos(l*2*Math.PI))}`,s=`A${L(e)} ${L(e)} 0 0 1 `;return`M${L(n)} ${L(t)}L${i(r)}${s}${i((r+o)/2)}${s}${i(o)}z`}function Dt(n,t,e){let{radius:r}=t,o=Array.from({length:J},()=>[]),i=[];for(let s of e){let[l,a]=[t.x[s],t.y[s]],[c,h]=[n.slice_start[s],n.slice_start[s+1]];if(r<3||n.slice_share[c]>.995){o[n.block[s]%J].push(Te(l,a,r));continue}let f=0;for(let d=c;d<h;d++){let m=f+n.slice_share[d];o[n.slice_block[d]%J].push($e(l,a,r,f,m)),f=m}f<.995&&i.push($e(l,a,r,f,1))}return[gt("solid rest",i),...o.map((s,l)=>gt(`solid pie ${M(l)}`,s))]}function Wt(n,t,e){let r=n.radius+k(n.radius/4,1,2.5);return gt(e,t.map(o=>Te(n.x[o],n.y[o],r)))}function Gt(n,t,e,r){let{x:o,y:i,radius:s,width:l,height:a}=t,c=n.directed&&s>=6?k(s*.55,5,7):0,[h,f]=[[],[]];for(let p of e){let[g,x]=[n.tails[p],n.heads[p]],[y,v,T,S]=[o[g],i[g],o[x],i[x]];if(Math.max(y,T)<0||Math.min(y,T)>l||Math.max(v,S)<0||Math.min(v,S)>a||(h.push(`M${L(y)} ${L(v)}L${L(T)} ${L(S)}`),!c||!t.sees(x)))continue;let N=Math.hypot(T-y,S-v)||1,[C,ot]=[(y-T)/N,(v-S)/N],Q=(Y,w)=>`${L(T+C*Y-ot*w)} ${L(S+ot*Y+C*w)}`,[tt,et]=[s+1.5,s+1.5+c];f.push(`M${Q(tt,0)}L${Q(et,c*.4)}L${Q(et,-c*.4)}z`)}let d=k(12/Math.sqrt(h.length+1),.07,1),m=gt("line hair",h);return m.setAttribute("stroke-opacity",String(d)),u("g",{class:r},m,gt("solid",f))}function Ce(n,t,e,r){let o=u("g"),{x:i,y:s,radius:l}=t;if(e.length>Pn||l<5)return o;let a=e.map(h=>[i[h]-l,s[h]-l,i[h]+l,s[h]+l]),c=h=>h[0]>=0&&h[2]<=t.width&&a.every(f=>h[0]>=f[2]||h[2]<=f[0]||h[1]>=f[3]||h[3]<=f[1]);for(let h of e){let f=Z(n.names[h],130,12),d=G(f,12)/2+1,m=[[0,1],[0,-1],[1,0],[-1,0]].sort((p,g)=>(p[0]-g[0])*r[0][h]+(p[1]-g[1])*r[1][h]);for(let[p,g]of m){let[x,y]=[i[h]+p*(l+4+d),s[h]+g*(l+10)],v=[x-d,y-7,x+d,y+7];if(c(v)){a.push(v),o.append(u("text",{class:"middle name",x,y:y+4},f));break}}}return o}function Le({x:n,y:t,tails:e,heads:r}){return[n,t].map(o=>{let i=new Float32Array(o.length);return e.forEach((s,l)=>{let a=r[l],c=(o[a]-o[s])/Math.hypot(n[a]-n[s],t[a]-t[s]);i[s]+=c,i[a]-=c}),i})}var Vn=5e3,Nn=2e3,Fn=150,ct=1.6,Pt=class{constructor(t,e){this.stage=t;this.graph=e;let[r,o]=[e.x,e.y].map(l=>{let[a,c]=nt(l);return c-a+2}),i=Math.round(k(t.width*o/r,300,520));this.root=mt("Network",t.width,i),this.root.classList.add("network"),this.root.append(this.marks,this.highlight,this.lasso),this.camera=new Rt(e,t.width,i);let s=l=>e.block[e.tails[l]]===e.block[e.heads[l]];this.within=P(e.tails.length).filter(s),this.between=P(e.tails.length).filter(l=>!s(l)),this.directions=Le(e),ft(this.root),this.listenToPointer(),this.listenToKeys()}stage;graph;root;camera;marks=u("g",{class:"movable"});highlight=u("g");lasso=u("rect",{class:"brush"});within;between;directions;current=-1;drift=()=>"";timer=0;get ties(){let t=this.stage.store.get("ties");return t!=="auto"?t:this.graph.tails.length>Vn?"within":"all"}draw(){let{graph:t,camera:e}=this,r=P(t.x.length).filter(i=>e.sees(i)),o=this.stage.store.get("nodes").filter(i=>e.sees(i));this.marks.replaceChildren(Gt(t,e,this.ties==="all"?this.between:[],"between"),Gt(t,e,this.ties==="none"?[]:this.within,"within"),...Dt(t,e,r),Wt(e,o,"line thick ink selected"),Ce(t,e,r,this.directions)),this.marks.style.transform="",this.drift=e.snapshot(),this.point(this.current)}move(t){t(this.camera);let e=this.graph.x.length+this.graph.tails.length>Nn;this.marks.style.transform=this.drift(),this.highlight.replaceChildren(),clearTimeout(this.timer),this.timer=setTimeout(()=>this.draw(),e?Fn:0)}visit(t){this.current=t,this.move(e=>e.reveal(t))}point(t){let{graph:e,camera:r}=this;if(this.current=t,t<0){this.highlight.replaceChildren(),this.stage.tooltip.hide();return}let{tails:o,heads:i}=e,s=P(o.length).filter(f=>o[f]===t||i[f]===t),l=new Set([t,...s.flatMap(f=>[o[f],i[f]])]);this.highlight.replaceChildren(Gt(e,r,s,"ink"),...Dt(e,r,[...l]),Wt(r,[t],"line ink"));let a=s.filter(f=>o[f]===t).length,c=[];if(e.block_names.length)for(let f of P(e.slice_start[t],e.slice_start[t+1])){let d=e.slice_block[f];c.push([e.block_names[d],U(e.slice_share[f]),M(d)])}e.directed?c.push(["Ties out, in",`${$(a)}, ${$(s.length-a)}`]):c.push(["Ties",$(s.length)]);let h={heading:e.names[t],rows:c};this.stage.tooltip.show(h,this.root,r.x[t],r.y[t])}select(t,e){let{store:r}=this.stage,o=new Set(e?r.get("nodes"):[]);if(!(e&&t.length===1&&o.delete(t[0])))for(let l of t)o.add(l);let s=[...o].sort((l,a)=>l-a);r.set("nodes",s)}selectBlock(t){let{block:e}=this.graph,r=P(e.length).filter(o=>e[o]===e[t]);this.select(r,!1)}listenToPointer(){let{root:t,camera:e}=this,r;t.addEventListener("pointerdown",i=>{if(i.button!==0)return;t.setPointerCapture(i.pointerId);let s=W(t,i);r={start:s,last:s,moved:!1,lasso:i.shiftKey}}),t.addEventListener("pointermove",i=>{let[s,l]=W(t,i);if(!r){e.nodeAt(s,l)!==this.current&&this.point(e.nodeAt(s,l));return}let{start:a,last:c}=r;if(r.moved||=Math.hypot(s-a[0],l-a[1])>3,!!r.moved)if(r.last=[s,l],this.point(-1),r.lasso){let[h,f]=[Math.abs(s-a[0]),Math.abs(l-a[1])];A(this.lasso,{x:Math.min(s,a[0]),y:Math.min(l,a[1]),width:h,height:f})}else this.move(()=>e.pan(s-c[0],l-c[1]))}),t.addEventListener("lostpointercapture",()=>{if(!r)return;let{start:i,last:s,moved:l,lasso:a}=r;if(r=void 0,A(this.lasso,{width:0}),l){if(a){let c=(d,m)=>(d-i[m])*(d-s[m])<=0,f=P(e.x.length).filter(d=>c(e.x[d],0)&&c(e.y[d],1));this.select(f,!0)}}else{let c=e.nodeAt(...i);this.select(c<0?[]:[c],a)}}),t.addEventListener("dblclick",i=>{let s=W(t,i);e.nodeAt(...s)>=0?this.selectBlock(e.nodeAt(...s)):this.move(()=>e.magnify(ct**2,...s))});let o=i=>{if(!i.ctrlKey&&!i.metaKey)return;i.preventDefault();let s=2**k(-i.deltaY/60,-.5,.5);this.move(()=>e.magnify(s,...W(t,i)))};t.addEventListener("wheel",o,{passive:!1}),t.addEventListener("pointerleave",()=>this.point(-1)),t.addEventListener("blur",()=>this.point(-1))}listenToKeys(){let{block:t}=this.graph,e=P(t.length).sort((o,i)=>t[o]-t[i]),r=(o,i)=>s=>{if(s.shiftKey)return this.move(a=>a.pan(-60*o,-60*i));let l=e.indexOf(this.current)+o+i;this.visit(e[k(l,0,e.length-1)])};R(this.root,{ArrowLeft:r(-1,0),ArrowRight:r(1,0),ArrowUp:r(0,-1),ArrowDown:r(0,1),Enter:()=>this.current>=0&&this.select([this.current],!0),b:()=>this.current>=0&&this.selectBlock(this.current),Escape:()=>this.select([],!1),"+":()=>this.move(o=>o.magnify(ct)),"-":()=>this.move(o=>o.magnify(1/ct)),0:()=>this.move(o=>o.reset())})}};function Re(n,t){let{store:e}=n,r=new Pt(n,t),o=t.block_names;n.figures.append(r.root),n.controls.append(On(n,t,r),dt(e,"ties","Ties",[["auto","Automatic"],["all","All"],["within","Within blocks"],["none","None"]]),b("span",{class:"joined"},z("\u2212",()=>r.move(i=>i.magnify(1/ct)),"Zoom out"),z("+",()=>r.move(i=>i.magnify(ct)),"Zoom in"),z("Fit",()=>r.move(i=>i.reset())))),o.length<=J&&n.legend.append(...o.map((i,s)=>H(i,M(s),"disc"))),e.watch(["nodes","ties"],()=>{r.draw();let i=e.get("nodes").length;n.caption.textContent=[`${K(t.names.length,"node")}, ${K(t.tails.length,"tie")}.`,o.length?"Pies show membership probabilities.":"",o.length>J?`Colours repeat among ${K(o.length,"block")}.`:"",o.length&&r.ties==="within"?"Point at a node for its ties to other blocks.":"",i?`${K(i,"node")} selected.`:"Click or Shift-drag to select, drag to pan, Ctrl-scroll to zoom."].join(" ")})}function On({store:n},{names:t},e){let r=b("input",{type:"search",placeholder:"Name, then Enter"});return r.oninput=()=>r.setCustomValidity(""),R(r,{Enter:()=>{let i=r.value.trim().toLowerCase();if(!i)return;let s=t.map(c=>c.toLowerCase()),l=s.indexOf(i),a=l>=0?l:s.findIndex(c=>c.includes(i));if(a<0){r.setCustomValidity("No node has this name."),r.reportValidity();return}n.set("nodes",[a]),e.visit(a)}}),I("Find",r)}var Vt=class{count;width;start;step;constructor({low:t,high:e,step:r},o){let i=r?(e-t)/r+1:o,s=Math.ceil(i/o);this.step=r,this.count=Math.ceil(i/s),this.width=r?r*s:(e-t)/o,this.start=t-r/2}edge(t){return this.start+t*this.width}index(t){let{start:e,width:r,count:o}=this,i=new Uint16Array(t.length);for(let s=0;s<i.length;s++)i[s]=Math.min(o-1,Math.floor((t[s]-e)/r));return i}range(t,e){let r=!this.step&&e===this.count-1?this.width*1e-9:0;return[this.edge(t)+this.step/2,this.edge(e+1)-this.step/2+r]}};function Nt([n,t]){return n===t?V(n):`${V(n)} to ${V(t)}`}function Ge(n){return[...new Set(n.filter(Pe).flatMap(e=>[...new Set(e.n_blocks)]))].sort((e,r)=>e-r)}function Pe({n_blocks:n}){return n.some(t=>t!==n[0])}function Xt(n){return(E(n.chain)??0)+1}function Ve(n,t,e){return n.flatMap((r,o)=>{let i=r.chain.map((s,l)=>l);return e!==null&&Pe(r)&&(i=i.filter(s=>r.n_blocks[s]===e)),t==="models"?[{name:r.name,model:o,draws:i}]:Array.from({length:Xt(r)},(s,l)=>({name:n.length>1?`${r.name}, chain ${l}`:`Chain ${l}`,model:o,draws:i.filter(a=>r.chain[a]===l)}))})}function Ne({models:n,statistics:t},e){let r=t.filter(({label:o})=>Object.hasOwn(e,o));return n.map((o,i)=>{let s=new Uint8Array(o.chain.length).fill(1);for(let l of r){let a=l.values[i],[c,h]=e[l.label];if(!a)return s.fill(0);for(let f=0;f<s.length;f++)s[f]&=+(a[f]>=c)&+(a[f]<=h)}return s})}function Fe({draws:n,model:t},e){let r=e[t],o=0;for(let i=0;i<n.length;i++)o+=r[n[i]];return o}function Oe({draws:n},t,e,r){let o=new Uint32Array(e);for(let i=0;i<n.length;i++)o[t[n[i]]]+=r?r[n[i]]:1;return o}var Ft=class{constructor(t,e,r,o){this.statistic=e;let i=[...new Set(e.observed.filter(p=>p!==null))],s=i.length?`observed ${i.map(V).join(", ")}`:"",l=new _(e.label,o,k(o*.8,200,280),{note:s}),a=new Vt(e,t.store.get("bins")),c=e.values.map(p=>p&&a.index(p));this.frame=l,this.store=t.store,this.bins=a,this.layers=r.flatMap((p,g)=>{let x=c[p.model];if(!x||!p.draws.length)return[];let y=Oe(p,x,a.count);return[{series:p,tint:M(g),bin:x,all:y,kept:y}]});let h=this.layers.map(({all:p,series:g})=>(E(p)??0)/g.draws.length),f=E(h)??1,d=[a.edge(0),a.edge(a.count)];this.x=l.x(d),this.y=Lt(l,pt(this.store,"linear"),f,.001,U),l.xAxis(rt(this.x,d,o/64,e.step>0));let m=i.map(p=>this.rule(p));l.marks.append(this.brush,this.ghosts,this.bars,...m),l.root.classList.add("brushable"),this.listen(new O(l,t.tooltip,a.count,p=>this.read(p)))}statistic;frame;store;bins;layers;x;y;ghosts=u("g",{class:"ghost"});bars=u("g");brush=u("rect",{class:"brush"});draw(t){let{frame:e,x:r,statistic:o}=this,i=this.store.get("brushes"),s=Object.keys(i).length>0;for(let m of this.layers){let p=t[m.series.model];m.kept=s?Oe(m.series,m.bin,this.bins.count,p):m.all}s?this.ghosts.hasChildNodes()||this.ghosts.append(...this.layers.map(m=>this.shape(m,m.all))):this.ghosts.replaceChildren(),this.bars.replaceChildren(...this.layers.map(m=>A(this.shape(m,m.kept),{class:`series ${m.tint}`})));let[l,a]=Object.hasOwn(i,o.label)?i[o.label]:[],c=m=>k(r(m),e.start,e.right),h=l===void 0?0:c(l-o.step/2),f=a===void 0?0:c(a+o.step/2),d=e.bottom-e.top;A(this.brush,{x:h,y:e.top,width:Math.max(0,f-h),height:d})}shape({series:t},e){let{x:r,bins:o,frame:i}=this,s=this.layers.length===1,l=r(o.edge(1))-r(o.edge(0)),a=s&&l>4?1:0,c=s?"bar":this.layers.length===2?"bar wash":"bar faint",h=u("g"),f="";return e.forEach((d,m)=>{if(!d)return;let[p,g]=[r(o.edge(m)),this.y(d/t.draws.length)],x={x:p+a/2,y:g,width:l-a,height:i.bottom-g};h.append(u("rect",{class:c,...x})),e[m-1]||(f+=j([[p,i.bottom]])),f+=`V${g}h${l}${e[m+1]?"":`V${i.bottom}`}`}),s||h.append(u("path",{class:"line",d:f})),h}rule(t){let{observed:e}=this.statistic,r=e.every(a=>a===null||a===t),o=this.layers.find(({series:a})=>e[a.model]===t),{top:i,bottom:s}=this.frame,l=this.x(t);return u("g",{class:r?"ink":o?.tint},u("line",{class:"line observed",x1:l,x2:l,y1:i-3,y2:s}),u("path",{class:"solid",d:`M${l-4} ${i-7}h8l-4 6z`}))}read(t){return{heading:`${this.statistic.label}: ${Nt(this.bins.range(t,t))}`,rows:this.layers.map(({series:e,tint:r,all:o,kept:i})=>{let s=U(o[t]/e.draws.length),l=i===o?`(${s})`:`selected of ${$(o[t])}`;return[this.layers.length>1?e.name:"Draws",`${$(i[t])} ${l}`,r]})}}brushes(t,e=t){let{[this.statistic.label]:r,...o}=this.store.get("brushes");if(t===void 0||e===void 0)return o;let i=this.bins.range(Math.min(t,e),Math.max(t,e));return{...o,[this.statistic.label]:i}}listen(t){let{store:e}=this,{root:r}=this.frame,o;r.addEventListener("pointerdown",i=>{i.button===0&&(r.setPointerCapture(i.pointerId),o={from:t.under(i),startX:i.clientX})}),r.addEventListener("pointermove",i=>{!o||o.to===void 0&&Math.abs(i.clientX-o.startX)<3||o.to!==t.under(i)&&(o.to=t.under(i),e.preview("brushes",this.brushes(o.from,o.to)),t.show(o.to))}),r.addEventListener("lostpointercapture",()=>{if(!o)return;let i=o.to===void 0&&this.statistic.label in e.get("brushes");e.set("brushes",i?this.brushes():this.brushes(o.from,o.to)),o=void 0}),t.onExtend=(i,s)=>e.set("brushes",this.brushes(i,s)),R(r,{Enter:()=>e.set("brushes",this.brushes(Math.max(0,t.index))),Escape:()=>e.set("brushes",this.brushes())})}};function ze(n,t){zn(n,t),n.store.rebuild(["statistics","bins","scale","overlay","n_blocks"],e=>Kn({...n,store:e},t))}function zn({store:n,controls:t},{models:e,statistics:r,shown:o}){let i=r.map(({label:a})=>a);t.append(vt(n,"statistics","Statistics",i,o),_n(n),Ct(n,"linear")),e.some(a=>Xt(a)>1)&&t.append(dt(n,"overlay","Colour by",[["models","Model"],["chains","Chain"]]));let s=Ge(e).map(a=>[a,$(a)]);s.length&&t.append(dt(n,"n_blocks","Blocks",[[null,"Any"],...s]));let l=z("Clear selection",()=>n.set("brushes",{}));n.watch(["brushes"],()=>{l.disabled=Object.keys(n.get("brushes")).length===0}),t.append(l)}function _n(n){let t=b("input",{type:"range",min:5,max:100});return t.oninput=()=>n.preview("bins",t.valueAsNumber),t.onchange=()=>n.set("bins",t.valueAsNumber),n.watch(["bins"],()=>{t.valueAsNumber=n.get("bins"),t.title=`At most ${n.get("bins")} bins`}),I("Bins",t)}function Kn(n,t){let{store:e}=n,r=Ve(t.models,e.get("overlay"),e.get("n_blocks")),o=(e.get("statistics")??t.shown).flatMap(a=>t.statistics.find(c=>c.label===a)??[]),i=lt(n,o.length),s=o.map(a=>new Ft(n,a,r,i));n.figures.replaceChildren(...s.map(({frame:a})=>a.root)),n.legend.replaceChildren(...r.map(({name:a},c)=>H(a,M(c),"square"))),o.some(({observed:a})=>a.some(c=>c!==null))&&n.legend.append(H("Observed","ink","rule"));let l=_t(r,({draws:a})=>a.length);e.watch(["brushes"],()=>{let a=e.get("brushes"),c=Ne(t,a);for(let m of s)m.draw(c);let h=Object.entries(a).map(([m,p])=>`${m} ${Nt(p)}`),f=_t(r,m=>Fe(m,c)),d=U(f/(l||1));n.caption.textContent=h.length?`${$(f)} of ${K(l,"draw")} selected (${d}): ${h.join("; ")}.`:`${K(l,"draw")}. Drag across a histogram, or press Shift and the arrow keys, to filter the others.`})}function _e(n,{models:t,panels:e}){n.legend.append(...t.map((o,i)=>H(o,M(i),"disc"))),n.caption.textContent="Root-mean-square deviation of the predicted statistic from the observed one. Lower is better.";let r=lt(n,e.length);for(let{label:o,max_blocks:i,rmsd:s}of e){let l=new _(o,r,k(r*.72,220,300),{below:40,left:46,note:"RMSD"}),a=[...new Set(i.flatMap(d=>[...d]))].sort((d,m)=>d-m),c=[0,(E(s,d=>E(d))||1)*1.06],[h,f]=[l.x([-.5,a.length-.5]),l.y(c)];l.xAxis(a.map((d,m)=>[h(m),$(d)]),"max_blocks"),l.yAxis(rt(f,c,4)),s.forEach((d,m)=>{let p=Array.from(d,(y,v)=>[h(a.indexOf(i[m][v])),f(y)]),g=p.map(([y,v])=>u("circle",{class:"dot",cx:y,cy:v,r:4.5})),x=u("path",{class:"line thick",d:j(p)});l.marks.append(u("g",{class:M(m)},x,...g))}),new O(l,n.tooltip,a.length,d=>({heading:`${o}, max_blocks ${a[d]}`,rows:t.flatMap((m,p)=>{let g=i[p].indexOf(a[d]);return g<0?[]:[[m,V(s[p][g]),M(p)]]})})),n.figures.append(l.root)}}function Ke(n,t){for(let{title:e,columns:r,numeric:o,rows:i}of t){let s=(c,h)=>b("tr",{},...h.map((f,d)=>b(c,{class:o[d]?"numeric":void 0},f))),l=b("table",{"aria-label":e},b("thead",{},s("th",r)),b("tbody",{},...i.map(c=>s("td",c)))),a=b("div",{tabindex:0},l);n.figures.append(b("section",{},b("h3",{},e),a))}}var Hn=12,jn=136;function He(n,t){let e=t.map(({label:s})=>s),r=e.slice(0,Hn);n.store.get("status")?.running||n.controls.append(vt(n.store,"parameters","Parameters",e,r)),n.legend.append(...ge(t[0].chains.length)),n.caption.textContent="Each panel has a parameter's draws in order, and their distribution. Chains that have converged overlap.";let o=n.width>=860?2:1,i=Math.floor((n.width-26*(o-1))/o);n.store.watch(["parameters"],()=>{let s=new Set(n.store.get("parameters")??r),l=t.filter(({label:a})=>s.has(a));n.figures.replaceChildren(...l.map(a=>In(n,a,i)))})}function In(n,t,e){let{chains:r,grid:o,spacing:i}=t,s=Math.round(e*.2),l={note:t.verdict,warn:!t.healthy,left:46,margin:s},a=new _(t.label,e,jn,l),c=E(r,x=>x.length)??0,h=[-i/2,(c-.5)*i],f=nt(o),[d,m]=[a.x(h),a.y(f)];a.xAxis(rt(d,h,e/110,!0)),a.yAxis(rt(m,f,3,t.discrete));let p=a.right+10,g=(s-12)/(E(t.densities,x=>E(x))||1);return r.forEach((x,y)=>{let v=j(Array.from(x,(S,N)=>[d(N*i),m(S)])),T=j(Array.from(o,(S,N)=>[p+t.densities[y][N]*g,m(S)]));a.marks.append(u("g",{class:M(y)},u("path",{class:"line trace",d:v}),u("path",{class:"faint",d:`${T}H${p}V${a.bottom}z`}),u("path",{class:"line thin",d:T})))}),new O(a,n.tooltip,c,x=>({heading:`${t.label}, draw ${$(x*i)}`,rows:r.flatMap((y,v)=>x<y.length?[[`Chain ${v}`,V(y[x]),M(v)]]:[])})),a.root}function Un({sweep:n,histograms:t,fit:e,graph:r,partitions:o,traces:i,tables:s}){return[n&&["sweep","Sweep",a=>_e(a,n)],t&&["statistics","Statistics",a=>ze(a,t)],e&&["fit","Goodness of fit",a=>ke(a,e)],r&&["network","Network",a=>Re(a,r)],r&&o&&["blocks","Blocks",a=>Me(a,r,o)],i&&["traces","Traces",a=>He(a,i)],s&&["summary","Summary",a=>Ke(a,s)]].filter(a=>a!==null)}function je(n,t){return t.find(([e])=>e===n.get("tab"))??t[0]}function qn(n,t){let e=t.map(([s,l])=>A(z(l,()=>n.set("tab",s)),{role:"tab"})),r=b("div",{role:"tablist"},...e),o=()=>t.indexOf(je(n,t)),i=s=>()=>{let l=e[(o()+s+t.length)%t.length];l.focus(),l.click()};return R(r,{ArrowLeft:i(-1),ArrowRight:i(1)}),n.watch(["tab"],()=>{for(let[s,l]of e.entries())A(l,{"aria-selected":s===o(),tabindex:s===o()?0:-1})}),r}function Ie(n,t){let e=new wt,r=b("header"),o=b("div"),i=b("div",{role:"tabpanel"}),s=b("div",{class:"app"}),l=(y,v)=>z(v,()=>ae(i,i.dataset.tab??"figure",y),`Save as ${v}`),a=b("span",{class:"joined"},l("svg","SVG"),l("png","PNG")),h=A(z("",()=>n.set("theme",s.classList.contains("dark")?"light":"dark"),"Switch between light and dark"),{class:"theme"}),f=b("nav",{},o,b("span",{class:"actions"},a,h));s.append(r,be(n),f,i,e.root),s.style.fontFamily=jt;let d=b("div",{class:"localergm","data-lm-suppress-shortcuts":!0});d.attachShadow({mode:"open"}).append(b("style",{},xe,Zt),s),t.append(d);let m=ye(n,d,s),p=0,g=()=>{};n.rebuild(["page"],y=>{let v=Jt(y.get("page")),T=Un(v);r.replaceChildren(b("h2",{},v.title),...v.notices.map(S=>b("p",{class:"notice"},S))),f.hidden=T.length===0,o.replaceChildren(qn(y,T)),g=y.rebuild(["tab"],S=>{let N=je(S,T);if(e.hide(),!N||!p)return;let[C,ot,Q]=N,[tt,et,Y,w]=["controls","legend","figures","caption"].map(B=>b("div",{class:B}));A(i,{"data-tab":C,"aria-label":ot}),i.replaceChildren(tt,et,Y,A(w,{"aria-live":"polite"})),a.hidden=C==="summary",Q({store:S,width:p,controls:tt,legend:et,figures:Y,caption:w,tooltip:e})})});let x=new ResizeObserver(()=>requestAnimationFrame(()=>{let y=Math.floor(i.getBoundingClientRect().width);!y||y===p||n.signal.aborted||(p=y,m(),g())}));x.observe(d),n.signal.addEventListener("abort",()=>{x.disconnect(),d.remove()})}var Ot=class n{constructor(t,e){this.host=t;this.signal=e}host;signal;get(t){return this.host.get(t)}preview(t,e){this.host.set(t,e)}set(t,e){this.preview(t,e),this.host.save_changes()}watch(t,e){for(let r of t){let o=()=>this.signal.aborted||e();this.host.on(`change:${r}`,o),this.signal.addEventListener("abort",()=>this.host.off(`change:${r}`,o))}e()}rebuild(t,e){let r=new AbortController;this.signal.addEventListener("abort",()=>r.abort());let o=()=>{r.abort(),r=new AbortController,e(new n(this.host,r.signal))};return this.watch(t,o),o}};function Ue(n){let t=new EventTarget;return{get:e=>n[e],set(e,r){n[e]!==r&&(n[e]=r,t.dispatchEvent(new Event(`change:${e}`)))},on:(e,r)=>t.addEventListener(e,r),off:(e,r)=>t.removeEventListener(e,r),save_changes(){},send(){}}}function qe({model:n,el:t}){let e=new AbortController;return Ie(new Ot(n,e.signal),t),()=>e.abort()}function Ti(n,t,e){let r=atob(e),o=new Uint8Array(r.length).map((i,s)=>r.charCodeAt(s));qe({model:Ue({...t,page:new DataView(o.buffer)}),el:n})}var Ci={render:qe};export{Ci as default,Ti as renderReport};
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
